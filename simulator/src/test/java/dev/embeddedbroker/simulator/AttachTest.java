package dev.embeddedbroker.simulator;

import java.util.List;
import java.nio.file.Path;
import dev.embeddedbroker.simulator.internal.Simulator;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;

class AttachTest {
  @Test
  void aJvmThatRefusesTheAgentSaysWhyAndWhatToDo(@TempDir Path folder) throws Exception {
    assertThat(SimulatedJvm.run(folder, List.of("-XX:+DisableAttachMechanism"), AttachTest.class))
        .contains("could not be attached", "does not support the attach mechanism", "without -XX:+DisableAttachMechanism");
  }

  public static void main(String[] arguments) {
    Simulator.newSandbox("app");
  }
}
