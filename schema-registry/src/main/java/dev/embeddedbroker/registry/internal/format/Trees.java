package dev.embeddedbroker.registry.internal.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.UncheckedIOException;

/** JSON as trees, with limits on their depth and size. */
public final class Trees {
  private static final int MAX_DEPTH = 200;
  // A tree and what is made of it take a few hundred bytes for each token.
  private static final int MOST_TOKENS = 300_000;

  public static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_DEPTH)
                          .maxTokenCount(MOST_TOKENS)
                          .build())
                  .build())
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private Trees() {}

  /** Reads one value. It may have comments. */
  public static JsonNode parse(String text) {
    try (JsonParser parser = MAPPER.createParser(text).enable(JsonParser.Feature.ALLOW_COMMENTS)) {
      JsonNode tree = MAPPER.readTree(parser);
      if (parser.nextToken() != null) {
        throw new IllegalArgumentException(
            "There is more after the first JSON value, at line "
                + parser.currentLocation().getLineNr());
      }
      return tree == null ? MissingNode.getInstance() : tree;
    } catch (JsonProcessingException e) {
      throw explained(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads the first value, without comments, as Confluent's registry reads a JSON Schema. */
  static JsonNode parseFirst(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw explained(e);
    }
  }

  /** Reads what a library has written, which may be deeper than any one schema that it joins. */
  static JsonNode parseJoined(String text) {
    try (JsonParser parser = new JsonFactory().createParser(text)) {
      return MAPPER.readTree(parser);
    } catch (JsonProcessingException e) {
      throw explained(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String sorted(JsonNode tree) {
    try {
      return MAPPER.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED).writeValueAsString(tree);
    } catch (JsonProcessingException e) {
      throw explained(e);
    }
  }

  // Jackson's advice about its own settings is of no use to the schema's author.
  private static IllegalArgumentException explained(JsonProcessingException e) {
    return new IllegalArgumentException(
        e.getOriginalMessage()
                .replaceFirst(", from `.*", ")")
                .replaceFirst(" \\((start marker at|for \\w+ starting at|not recognized as).*", "")
            + (e.getLocation() == null ? "" : ", at line " + e.getLocation().getLineNr()),
        e);
  }
}
