package dev.dkm.examples.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.testkit.Contracts;
import org.junit.jupiter.api.Test;

class ExamplePluginTest {
  @Test
  void keepsItsContracts() {
    assertThat(Contracts.check(new ExamplePlugin()))
        .hasSize(13)
        .allMatch(finding -> finding.problem().isEmpty());
  }
}
