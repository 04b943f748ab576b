package dev.embeddedbroker.compat.api;

import static com.tngtech.archunit.core.domain.JavaModifier.BRIDGE;
import static com.tngtech.archunit.core.domain.JavaModifier.FINAL;
import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.STATIC;
import static java.util.stream.Collectors.joining;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaEnumConstant;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.JavaTypeVariable;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;
import java.lang.reflect.Executable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The public API as lines of text, each a fact that a user's program may rest on. A compatible
 * change only adds lines. No line names a jar, and a type lists what it inherits, so a class may
 * move to another module and a method to a supertype.
 */
final class PublicApi {
  private static final Pattern HIDDEN_PACKAGE = Pattern.compile("\\.internal(\\.|$)");
  private static final Pattern WELL_KNOWN_PREFIX =
      Pattern.compile("dev\\.embeddedbroker\\.|java\\.(lang|util)\\.(?=[A-Z])");

  private PublicApi() {}

  static SortedSet<String> of(JavaClasses classes) {
    SortedSet<String> lines = new TreeSet<>();
    for (JavaClass type : classes) {
      if (isPublic(type)) {
        for (String fact : facts(type)) {
          lines.add(WELL_KNOWN_PREFIX.matcher(type.getName() + ": " + fact).replaceAll(""));
        }
      }
    }
    return lines;
  }

  private static List<String> facts(JavaClass type) {
    List<String> facts = new ArrayList<>();
    facts.add("(" + kind(type) + typeParameters(" ", type.getTypeParameters()) + ")");
    if (!type.isInterface() && !type.isEnum() && !type.getModifiers().contains(FINAL)) {
      facts.add("(can be extended)");
    }
    supertypes(type)
        .filter(PublicApi::isPublic)
        .filter(parent -> isOurs(parent) || (isFromJdk(parent) && !type.isEnum()))
        .filter(parent -> !parent.isEquivalentTo(Object.class))
        .forEach(parent -> facts.add("(subtype of " + parent.getName() + ")"));
    if (type.isAnnotation()) {
      facts.addAll(annotationFacts(type));
    }
    type.getConstructors().stream()
        .filter(PublicApi::isVisible)
        .forEach(constructor -> facts.add(signature(constructor, "new")));
    type.getAllFields().stream()
        .filter(field -> isOurs(field.getOwner()) && isVisible(field))
        .forEach(
            field -> facts.add(field.getName() + ": " + modifiers(field) + name(field.getType())));
    for (JavaMethod method : methods(type)) {
      facts.add(
          signature(method, method.getName())
              + ": "
              + modifiers(method)
              + name(method.getReturnType())
              + method.getDefaultValue().map(value -> " = " + literal(value)).orElse(""));
    }
    return facts;
  }

  /** Leaves out a framework's callbacks, which only the framework calls. */
  private static List<JavaMethod> methods(JavaClass type) {
    Set<String> taken =
        new HashSet<>(Set.of("toString[]", "hashCode[]", "equals[java.lang.Object]"));
    supertypes(type)
        .filter(parent -> !isOurs(parent) && !isFromJdk(parent))
        .flatMap(parent -> parent.getMethods().stream())
        .forEach(callback -> taken.add(erasure(callback)));
    // The type's own come first, so that an override hides what it overrides.
    return Stream.concat(Stream.of(type), supertypes(type).filter(PublicApi::isOurs))
        .flatMap(owner -> owner.getMethods().stream())
        .filter(method -> isVisible(method) && !method.getModifiers().contains(BRIDGE))
        .filter(method -> isInheritedBy(type, method))
        .filter(method -> taken.add(erasure(method)))
        .toList();
  }

  private static boolean isInheritedBy(JavaClass type, JavaMethod method) {
    return method.getOwner().equals(type)
        || !(method.getOwner().isInterface() && method.getModifiers().contains(STATIC));
  }

  private static List<String> annotationFacts(JavaClass type) {
    List<String> facts = new ArrayList<>();
    type.tryGetAnnotationOfType(Target.class).stream()
        .flatMap(target -> Arrays.stream(target.value()))
        .forEach(place -> facts.add("(goes on " + place + ")"));
    type.tryGetAnnotationOfType(Retention.class)
        .ifPresent(retention -> facts.add("(retention " + retention.value() + ")"));
    if (type.isAnnotatedWith(Inherited.class)) {
      facts.add("(is inherited)");
    }
    // One line for all of them, so that a new attribute without a default changes it.
    facts.add(
        type.getMethods().stream()
            .filter(attribute -> attribute.getDefaultValue().isEmpty())
            .map(JavaMethod::getName)
            .sorted()
            .collect(joining(", ", "(required attributes: [", "])")));
    return facts;
  }

  private static String signature(JavaCodeUnit code, String name) {
    String parameters =
        code.getParameterTypes().stream().map(PublicApi::name).collect(joining(", "));
    if (parameters.endsWith("[]") && ((Executable) code.reflect()).isVarArgs()) {
      parameters = parameters.replaceFirst("\\[]$", "...");
    }
    List<String> thrown =
        code.getExceptionTypes().stream().map(JavaClass::getName).sorted().toList();
    return name
        + typeParameters("", code.getTypeParameters())
        + "("
        + parameters
        + ")"
        + (thrown.isEmpty() ? "" : " throws " + String.join(", ", thrown));
  }

  private static String typeParameters(String lead, List<? extends JavaTypeVariable<?>> variables) {
    return variables.isEmpty()
        ? ""
        : variables.stream().map(PublicApi::bounded).collect(joining(", ", lead + "<", ">"));
  }

  private static String bounded(JavaTypeVariable<?> variable) {
    String bounds = variable.getBounds().stream().map(PublicApi::name).collect(joining(" & "));
    return variable.getName() + (bounds.equals(Object.class.getName()) ? "" : " extends " + bounds);
  }

  private static String name(JavaType type) {
    return type instanceof JavaClass raw && raw.isArray()
        ? name(raw.getComponentType()) + "[]"
        : type.getName();
  }

  private static String literal(Object value) {
    if (value instanceof Object[] values) {
      return Arrays.stream(values).map(PublicApi::literal).collect(joining(", ", "{", "}"));
    }
    if (value instanceof JavaEnumConstant constant) {
      return constant.name();
    }
    if (value instanceof JavaClass type) {
      return type.getName() + ".class";
    }
    return value instanceof String ? "\"" + value + "\"" : value.toString();
  }

  private static String modifiers(JavaMember member) {
    return (member.getModifiers().contains(PROTECTED) ? "protected " : "")
        + (member.getModifiers().contains(STATIC) ? "static " : "");
  }

  private static String kind(JavaClass type) {
    if (type.isInterface()) {
      return type.isAnnotation() ? "annotation" : "interface";
    }
    return type.isEnum() ? "enum" : "class";
  }

  private static String erasure(JavaMethod method) {
    return method.getName()
        + method.getRawParameterTypes().stream().map(JavaClass::getName).toList();
  }

  private static Stream<JavaClass> supertypes(JavaClass type) {
    return Stream.concat(
        type.getAllRawSuperclasses().stream(), type.getAllRawInterfaces().stream());
  }

  private static boolean isPublic(JavaClass type) {
    return type.getModifiers().contains(PUBLIC)
        && !HIDDEN_PACKAGE.matcher(type.getPackageName()).find()
        && type.getEnclosingClass().map(PublicApi::isPublic).orElse(true);
  }

  private static boolean isVisible(JavaMember member) {
    return member.getModifiers().contains(PUBLIC) || member.getModifiers().contains(PROTECTED);
  }

  private static boolean isOurs(JavaClass type) {
    return type.getName().startsWith("dev.embeddedbroker.");
  }

  private static boolean isFromJdk(JavaClass type) {
    return type.getName().startsWith("java.");
  }
}
