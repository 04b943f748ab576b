package dev.embeddedbroker.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ---    | 3 | [[0, 1, 2], [1, 2, 0], [2, 0, 1]]
          aabb   | 2 | [[0, 2], [2, 1], [1, 3], [3, 0]]
          aaab   | 2 | [[0, 3], [3, 1], [1, 3], [2, 3]]
          aab    | 3 | [[0, 2, 1], [2, 1, 0], [1, 2, 0]]
          aabbcc | 3 | [[0, 2, 4], [2, 4, 1], [4, 1, 3], [1, 3, 5], [3, 5, 0], [5, 0, 2]]
          """)
  void eachNodeLeadsAndReplicasSpanTheRacks(String racks, int replicas, String expected) {
    assertThat(new Placement(nodes(racks)).choose(racks.length(), replicas)).hasToString(expected);
  }

  @Test
  void stoppedNodeNeverLeadsButKeepsItsRackInUse() {
    List<ClusterNode> nodes = nodes("aab");
    nodes.get(2).setState(ClusterNode.State.DOWN);

    assertThat(new Placement(nodes).choose(2, 2)).containsExactly(List.of(0, 2), List.of(1, 2));
  }

  private static List<ClusterNode> nodes(String racks) {
    List<ClusterNode> nodes = new ArrayList<>();
    for (char rack : racks.toCharArray()) {
      ClusterNode node = new ClusterNode(nodes.size(), "localhost", 1 + nodes.size());
      node.setOwnConfig(rack == '-' ? Map.of() : Map.of("broker.rack", String.valueOf(rack)));
      nodes.add(node);
    }
    return nodes;
  }
}
