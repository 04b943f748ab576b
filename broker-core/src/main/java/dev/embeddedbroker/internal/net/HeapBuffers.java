package dev.embeddedbroker.internal.net;

import io.netty.buffer.AbstractByteBufAllocator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledHeapByteBuf;
import io.netty.util.ResourceLeakDetector;

/** A pool would outlive the broker, and direct memory is freed only by a collection. */
final class HeapBuffers {
  static final ByteBufAllocator ALLOCATOR =
      new AbstractByteBufAllocator(false) {
        @Override
        protected ByteBuf newHeapBuffer(int initialCapacity, int maxCapacity) {
          ByteBuf buffer = new UnpooledHeapByteBuf(this, initialCapacity, maxCapacity);
          // Only our own tests ask for this level.
          return ResourceLeakDetector.getLevel() == ResourceLeakDetector.Level.PARANOID
              ? toLeakAwareBuffer(buffer)
              : buffer;
        }

        @Override
        protected ByteBuf newDirectBuffer(int initialCapacity, int maxCapacity) {
          return newHeapBuffer(initialCapacity, maxCapacity);
        }

        @Override
        public boolean isDirectBufferPooled() {
          return false;
        }
      };

  private HeapBuffers() {}
}
