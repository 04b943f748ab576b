package dev.embeddedbroker.internal.group.share;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a member says of some offsets: one type for all of them, or one for each. */
public record Acknowledgement(long first, long last, List<Byte> types) {
  /** In the order of their codes on the wire. */
  enum Type {
    /** The offset holds no record that an application could be given. */
    GAP,
    ACCEPT,
    RELEASE,
    REJECT,
    RENEW;

    private static final List<Type> BY_CODE = List.of(values());

    static @Nullable Type of(byte code) {
      return code >= 0 && code < BY_CODE.size() ? BY_CODE.get(code) : null;
    }
  }

  /** Whether they are in order, and each has a known type for each of its offsets. */
  public static boolean areWellFormed(List<Acknowledgement> all, boolean mayRenew) {
    long previous = -1;
    for (Acknowledgement each : all) {
      int types = each.types.size();
      if (each.first > each.last
          || each.first < previous
          || types == 0
          || (types > 1 && each.last - each.first != types - 1)) {
        return false;
      }
      for (byte code : each.types) {
        Type type = Type.of(code);
        if (type == null || (type == Type.RENEW && !mayRenew)) {
          return false;
        }
      }
      previous = each.last;
    }
    return true;
  }

  /** The longest stretches of one type. */
  List<Run> runs() {
    List<Run> runs = new ArrayList<>();
    int from = 0;
    for (int i = 1; i <= types.size(); i++) {
      if (i == types.size() || !types.get(i).equals(types.get(from))) {
        runs.add(
            new Run(
                first + from,
                i == types.size() ? last : first + i - 1,
                Objects.requireNonNull(Type.of(types.get(from)))));
        from = i;
      }
    }
    return runs;
  }

  record Run(long first, long last, Type type) {}
}
