package dev.embeddedbroker.internal.protocol;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.embeddedbroker.ErrorCode;

/** A client's regular expression, in RE2 syntax. A bad or huge one is refused. */
public final class ClientPattern {
  private static final long LARGEST_PROGRAM = 1_000_000;

  private final Pattern pattern;

  public ClientPattern(String regex) {
    try {
      if (programSizeBound(regex) > LARGEST_PROGRAM) {
        throw invalid(regex, "expression too large");
      }
      pattern = Pattern.compile(regex);
    } catch (PatternSyntaxException e) {
      throw invalid(regex, e.getDescription());
    } catch (StackOverflowError e) {
      throw invalid(regex, "expression nests too deeply");
    }
  }

  public boolean matches(String name) {
    try {
      return pattern.matches(name);
    } catch (StackOverflowError e) {
      // RE2/J recurses along a chain of optional parts. In Kafka too, such a pattern matches
      // nothing.
      return false;
    }
  }

  // RE2/J unrolls counted repetitions with no limit, so a few nested ones would fill the heap.
  // Only a repeated group can hold another repetition, so only those multiply.
  private static double programSizeBound(String regex) {
    if (regex.indexOf('{') < 0) {
      return regex.length();
    }
    double groups = 1;
    double atom = 1;
    Matcher repetition =
        Pattern.compile("(\\)|\\\\E)?\\{(\\d{1,4})(?:,(\\d{0,4}))?\\}").matcher(regex);
    while (repetition.find()) {
      String most = repetition.group(3);
      int count =
          Math.max(
              1, Integer.parseInt(most == null || most.isEmpty() ? repetition.group(2) : most));
      if (repetition.group(1) != null) {
        groups *= count;
      } else {
        atom = Math.max(atom, count);
      }
    }
    return regex.length() * atom * groups;
  }

  private static Refusal invalid(String regex, String reason) {
    return new Refusal(
        ErrorCode.INVALID_REGULAR_EXPRESSION,
        "SubscribedTopicRegex `" + regex + "` is not a valid regular expression: " + reason + ".");
  }
}
