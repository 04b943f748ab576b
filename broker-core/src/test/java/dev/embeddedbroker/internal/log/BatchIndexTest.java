package dev.embeddedbroker.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BatchIndexTest {
  @Test
  void findsEachOffsetWhateverWasAskedOrRemovedBefore() {
    BatchIndex index = new BatchIndex();
    // Three offsets in each batch and then a gap of two, as compaction leaves.
    for (int base = 0; base < 50; base += 5) {
      index.add(new Batch(Batches.empty(base, base + 3, 0), 0, 0));
    }
    for (int removed = 0; removed <= 10; removed++) {
      for (int before = 0; before <= 50; before++) {
        for (int offset = 0; offset <= 50; offset++) {
          index.indexOf(before);
          assertThat(index.indexOf(offset)).isEqualTo(Math.max(0, (offset + 2) / 5 - removed));
        }
      }
      index.indexOf(47);
      index.removeFirst(Math.min(1, index.count()));
    }
  }
}
