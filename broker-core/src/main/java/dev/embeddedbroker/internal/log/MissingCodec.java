package dev.embeddedbroker.internal.log;

import org.apache.kafka.common.record.internal.CompressionType;

/**
 * The library of a compression codec cannot be loaded. They use JNI, so we do not ship them.
 *
 * <p>We do not declare them either, because lz4 is published under two group ids.
 */
public final class MissingCodec extends IllegalStateException {
  private static final long serialVersionUID = 1;

  private MissingCodec(String message, Throwable cause) {
    super(message, cause);
  }

  /** Throws, if the failure comes from the codec's library and not from the data. */
  static void throwIfCauseOf(Throwable failure, CompressionType codec) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof MissingCodec missing) {
        throw missing;
      }
      if (cause instanceof LinkageError) {
        throw new MissingCodec(
            "The embedded broker needs "
                + artifact(codec)
                + " on its class path for "
                + codec.name
                + " compression, and could not load it: "
                + cause,
            cause);
      }
    }
  }

  private static String artifact(CompressionType codec) {
    return switch (codec) {
      case SNAPPY -> "org.xerial.snappy:snappy-java";
      case LZ4 -> "at.yawk.lz4:lz4-java (or org.lz4:lz4-java)";
      case ZSTD -> "com.github.luben:zstd-jni";
      case GZIP, NONE -> "java.util.zip";
    };
  }
}
