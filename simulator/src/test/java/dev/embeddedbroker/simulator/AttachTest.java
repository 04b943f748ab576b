package dev.embeddedbroker.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.simulator.internal.Simulator;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttachTest {
  @Test
  void aJvmThatRefusesTheAgentSaysWhyAndWhatToDo(@TempDir Path folder) throws Exception {
    assertThat(SimulatedJvm.run(folder, List.of("-XX:+DisableAttachMechanism"), AttachTest.class))
        .contains(
            "could not be attached",
            "does not support the attach mechanism",
            "without -XX:+DisableAttachMechanism");
  }

  public static void main(String[] arguments) {
    Simulator.newSandbox("app");
  }
}
