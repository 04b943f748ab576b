package dev.embeddedbroker.registry.internal.format;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The changes that Protobuf's language guide calls unsafe, and those that rename a type which a
 * record can name.
 */
final class ProtoComparison {
  private final List<String> problems = new ArrayList<>();
  private final Set<String> compared = new HashSet<>();

  private ProtoComparison() {}

  static List<String> problems(FileDescriptor reader, FileDescriptor writer) {
    if (!reader.getPackage().equals(writer.getPackage())) {
      return List.of(
          "the package was \""
              + writer.getPackage()
              + "\", and is \""
              + reader.getPackage()
              + "\"");
    }
    ProtoComparison comparison = new ProtoComparison();
    comparison.messages(writer.getMessageTypes(), reader::findMessageTypeByName);
    return comparison.problems;
  }

  private void messages(List<Descriptor> written, Function<String, @Nullable Descriptor> read) {
    for (Descriptor writer : written) {
      Descriptor reader = read.apply(writer.getName());
      if (reader != null) {
        message(reader, writer);
        messages(writer.getNestedTypes(), reader::findNestedTypeByName);
      } else if (!writer.getOptions().getMapEntry()) {
        problems.add("the message " + writer.getFullName() + " was removed");
      }
    }
  }

  private void message(Descriptor reader, Descriptor writer) {
    if (!compared.add(reader.getFullName() + " " + writer.getFullName())) {
      return;
    }
    for (FieldDescriptor written : writer.getFields()) {
      FieldDescriptor read = reader.findFieldByNumber(written.getNumber());
      if (read != null) {
        field(read, written);
      } else if (written.isRequired() || written.getRealContainingOneof() != null) {
        problems.add(
            written.getFullName()
                + " was removed, and was "
                + (written.isRequired() ? "required" : "in a oneof"));
      }
    }
    for (FieldDescriptor read : reader.getFields()) {
      FieldDescriptor written = writer.findFieldByNumber(read.getNumber());
      if (read.isRequired() && (written == null || !written.isRequired())) {
        problems.add(read.getFullName() + " is required, and was not");
      }
    }
    for (OneofDescriptor oneOf : reader.getRealOneofs()) {
      long origins =
          oneOf.getFields().stream()
              .map(each -> writer.findFieldByNumber(each.getNumber()))
              .filter(Objects::nonNull)
              .map(each -> Objects.<Object>requireNonNullElse(each.getRealContainingOneof(), each))
              .distinct()
              .count();
      if (origins > 1) {
        problems.add(
            "the oneof " + oneOf.getFullName() + " holds fields that could be set together");
      }
    }
  }

  private void field(FieldDescriptor read, FieldDescriptor written) {
    if (!encoding(read).equals(encoding(written))) {
      problems.add(
          "field "
              + read.getNumber()
              + ", "
              + read.getFullName()
              + ", was "
              + ProtoDescriptors.typeName(written)
              + ", and is "
              + ProtoDescriptors.typeName(read));
    } else if (read.isRepeated() != written.isRepeated()
        && (read.isPackable() || written.isPackable())) {
      problems.add(read.getFullName() + " changed between one number and a list of them");
    } else if (read.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
      message(read.getMessageType(), written.getMessageType());
    }
  }

  private static String encoding(FieldDescriptor field) {
    return switch (field.getType()) {
      case INT32, INT64, UINT32, UINT64, BOOL, ENUM -> "varint";
      case SINT32, SINT64 -> "zigzag";
      case FIXED32, SFIXED32 -> "fixed32";
      case FIXED64, SFIXED64 -> "fixed64";
      case STRING, BYTES -> "bytes";
      default -> field.isMapField() ? "map" : ProtoDescriptors.typeName(field);
    };
  }
}
