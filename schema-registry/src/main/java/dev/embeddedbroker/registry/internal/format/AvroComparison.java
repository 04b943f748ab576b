package dev.embeddedbroker.registry.internal.format;

import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;

/**
 * Avro's rules of schema resolution. Its library judges the types that hold no others. It cannot be
 * given the whole, because it lists a problem once for each way to it, and those multiply.
 */
final class AvroComparison {
  private final Verdicts verdicts = new Verdicts();

  List<String> problems(Schema reader, Schema writer) {
    List<String> problems = problems(reader, writer, "");
    return problems.isEmpty()
        ? AvroAliases.clash(
                reader, writer, (read, written) -> problems(read, written, "").isEmpty())
            .map(why -> List.of(problem("NAME_MISMATCH", "", why)))
            .orElse(problems)
        : problems;
  }

  private List<String> problems(Schema reader, Schema writer, String path) {
    verdicts.countStep();
    if (writer.isUnion()) {
      return writer.getTypes().stream()
          .flatMap(branch -> problems(reader, branch, path).stream())
          .toList();
    }
    if (reader.isUnion()) {
      return branches(reader, writer, path);
    }
    if (reader.getType() == writer.getType()) {
      switch (reader.getType()) {
        case ARRAY:
          return problems(reader.getElementType(), writer.getElementType(), path + "/items");
        case MAP:
          return problems(reader.getValueType(), writer.getValueType(), path + "/values");
        case RECORD:
          return SchemaCompatibility.schemaNameEquals(reader, writer)
              ? verdicts.of(reader, writer, () -> fields(reader, writer, path))
              : List.of(problem("NAME_MISMATCH", path, change(reader, writer)));
        default:
          break;
      }
    } else if (!isSimple(reader) || !isSimple(writer)) {
      return List.of(problem("TYPE_MISMATCH", path, change(reader, writer)));
    }
    return SchemaCompatibility.checkReaderWriterCompatibility(reader, writer)
        .getResult()
        .getIncompatibilities()
        .stream()
        .map(each -> problem(each.getType().name(), path, each.getMessage()))
        .toList();
  }

  private List<String> branches(Schema reader, Schema writer, String path) {
    // The branch of the same name is the likely one, and tells best what is wrong.
    Integer namesake = reader.getIndexNamed(writer.getFullName());
    List<String> problems = new ArrayList<>();
    if (namesake != null) {
      problems.addAll(problems(reader.getTypes().get(namesake), writer, path));
      if (problems.isEmpty()) {
        return problems;
      }
    }
    for (int index = 0; index < reader.getTypes().size(); index++) {
      if ((namesake == null || index != namesake)
          && problems(reader.getTypes().get(index), writer, path).isEmpty()) {
        return List.of();
      }
    }
    problems.add(
        0, problem("MISSING_UNION_BRANCH", path, "no branch reads " + writer.getFullName()));
    return problems;
  }

  private List<String> fields(Schema reader, Schema writer, String path) {
    List<String> problems = new ArrayList<>();
    for (Schema.Field read : reader.getFields()) {
      String place = path + "/" + read.name();
      List<Schema.Field> written = AvroAliases.fieldsFor(read, writer);
      if (written.size() > 1) {
        problems.add(problem("NAME_MISMATCH", place, "its name and aliases fit several fields"));
      } else if (written.size() == 1) {
        problems.addAll(problems(read.schema(), written.get(0).schema(), place));
      } else if (!read.hasDefaultValue()) {
        problems.add(
            problem(
                "READER_FIELD_MISSING_DEFAULT_VALUE",
                place,
                "it is not written, and has no default"));
      }
    }
    return problems;
  }

  private static boolean isSimple(Schema type) {
    return type.getType() != Schema.Type.RECORD
        && type.getType() != Schema.Type.ARRAY
        && type.getType() != Schema.Type.MAP;
  }

  private static String change(Schema reader, Schema writer) {
    return writer.getFullName() + " cannot be read as " + reader.getFullName();
  }

  private static String problem(String name, String path, String why) {
    return name + " at " + (path.isEmpty() ? "/" : path) + ": " + why;
  }
}
