package dev.embeddedbroker.registry.internal.format;

import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.internal.parser.OptionElement;
import com.squareup.wire.schema.internal.parser.OptionElement.Kind;
import com.squareup.wire.schema.internal.parser.OptionElement.OptionPrimitive;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Prints the options of one part of a Protobuf file. */
record ProtoOptions(ProtoNames names, ProtoPrinter.Style style, String scope) {
  private static final String ESCAPED = "\007\b\f\n\r\t\013\\'\"";
  private static final String ESCAPES = "abfnrtv\\'\"";

  static String quoted(String text) {
    StringBuilder out = new StringBuilder("\"");
    for (char each : text.toCharArray()) {
      int index = ESCAPED.indexOf(each);
      out.append(index < 0 ? each : "\\" + ESCAPES.charAt(index));
    }
    return out.append('"').toString();
  }

  /** As statements, each on its line. */
  String lines(List<OptionElement> options) {
    return kept(options).stream()
        .map(each -> "option " + option(each) + ";\n")
        .collect(Collectors.joining());
  }

  /** As they follow a field's number. */
  String brackets(List<OptionElement> options) {
    List<OptionElement> kept = kept(options);
    return kept.isEmpty() ? "" : " " + list(kept);
  }

  /** In Protobuf's text format. */
  String valueOf(OptionElement option) {
    return value(plain(option));
  }

  private boolean normalises() {
    return style == ProtoPrinter.Style.NORMAL;
  }

  private List<OptionElement> kept(List<OptionElement> options) {
    if (style == ProtoPrinter.Style.WITHOUT_EXTENSIONS) {
      return options.stream()
          .filter(each -> !each.isParenthesized() || each.getName().startsWith("confluent."))
          .toList();
    }
    if (!normalises()) {
      return options;
    }
    Map<String, List<OptionElement>> byName = new TreeMap<>();
    for (OptionElement each : options) {
      var extension = names.extension(each.getName(), scope).filter(any -> each.isParenthesized());
      String name = extension.map(ProtoNames.Named::fullName).orElse(each.getName());
      List<OptionElement> same = byName.computeIfAbsent(name, any -> new ArrayList<>());
      if (extension.isEmpty()) {
        same.add(each);
        continue;
      }
      Object value = plain(each);
      if (extension.get().element().getLabel() != Field.Label.REPEATED && !same.isEmpty()) {
        value = merged(same.remove(0).getValue(), value);
      }
      same.add(
          value instanceof Map
              ? new OptionElement(name, Kind.MAP, value, true)
              : new OptionElement(name, each.getKind(), each.getValue(), true));
    }
    return byName.values().stream().flatMap(List::stream).toList();
  }

  /** {@code (a).b = 1} is {@code (a) = {b: 1}}. */
  private static Object plain(OptionElement option) {
    return switch (option.getKind()) {
      case OPTION -> {
        OptionElement inner = (OptionElement) option.getValue();
        yield Map.of(inner.getName(), plain(inner));
      }
      case BOOLEAN, ENUM, NUMBER -> new OptionPrimitive(option.getKind(), option.getValue());
      default -> option.getValue();
    };
  }

  private static Object merged(Object earlier, Object later) {
    if (!(earlier instanceof Map<?, ?> first) || !(later instanceof Map<?, ?> second)) {
      return later;
    }
    Map<Object, Object> both = new LinkedHashMap<>(first);
    second.forEach(
        (key, value) ->
            both.merge(
                key,
                value,
                (one, other) -> {
                  Set<Object> all = new LinkedHashSet<>();
                  List.of(one, other)
                      .forEach(
                          each -> all.addAll(each instanceof List<?> list ? list : List.of(each)));
                  return List.copyOf(all);
                }));
    return both;
  }

  private String option(OptionElement option) {
    String name = option.isParenthesized() ? "(" + option.getName() + ")" : option.getName();
    return switch (option.getKind()) {
      case OPTION -> name + "." + option((OptionElement) option.getValue());
      case LIST -> name + " = " + list((List<?>) option.getValue());
      default -> name + " = " + valueOf(option);
    };
  }

  private String list(List<?> items) {
    return items.size() == 1
        ? "[" + value(items.get(0)) + "]"
        : block("[", items.stream().map(this::value).toList(), "]");
  }

  private String value(Object value) {
    if (value instanceof OptionPrimitive primitive) {
      String text = primitive.getValue().toString();
      return primitive.getKind() == Kind.NUMBER && normalises() ? number(text) : text;
    }
    if (value instanceof List<?> items) {
      return normalises() && items.size() == 1
          ? value(items.get(0))
          : block("[", items.stream().map(this::value).toList(), "]");
    }
    if (value instanceof Map<?, ?> fields) {
      Map<String, String> printed = normalises() ? new TreeMap<>() : new LinkedHashMap<>();
      fields.forEach(
          (key, each) -> {
            if (!normalises() || !each.equals(List.of())) {
              printed.put(key(key.toString()), value(each));
            }
          });
      return block(
          "{",
          printed.entrySet().stream().map(each -> each.getKey() + ": " + each.getValue()).toList(),
          "}");
    }
    return value instanceof OptionElement option ? option(option) : quoted(value.toString());
  }

  private String key(String key) {
    return normalises() && key.startsWith("[")
        ? names
            .extension(key.substring(1, key.length() - 1), scope)
            .map(found -> "[" + found.fullName() + "]")
            .orElse(key)
        : key;
  }

  private static String block(String open, List<String> items, String close) {
    return open + "\n" + String.join(",\n", items).indent(2) + close;
  }

  private static String number(String text) {
    try {
      if (text.matches("-?0([xX]\\p{XDigit}+|\\d+)")) {
        return Long.decode(text).toString();
      }
      BigDecimal number = new BigDecimal(text).stripTrailingZeros();
      return Math.abs(number.scale()) > 400 ? text : number.toPlainString();
    } catch (NumberFormatException infinityOrTheLike) {
      return text;
    }
  }
}
