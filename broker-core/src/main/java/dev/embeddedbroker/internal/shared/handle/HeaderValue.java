package dev.embeddedbroker.internal.shared.handle;

import dev.embeddedbroker.StoredRecord;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An immutable {@link StoredRecord.Header}. It takes over the array that it is given. */
public final class HeaderValue implements StoredRecord.Header {
  private final String name;
  private final byte @Nullable [] value;

  public HeaderValue(String name, byte @Nullable [] value) {
    this.name = name;
    this.value = value;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public byte @Nullable [] value() {
    return value == null ? null : value.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HeaderValue that
        && name.equals(that.name)
        && Arrays.equals(value, that.value);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + Arrays.hashCode(value);
  }

  @Override
  public String toString() {
    return name + "=" + valueAsString();
  }
}
