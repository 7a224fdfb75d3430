package dev.dkm.examples.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.Options;
import dev.dkm.testkit.Contracts;
import org.junit.jupiter.api.Test;

class ExamplePluginTest {
  @Test
  void keepsItsContracts() {
    assertThat(Contracts.check(new ExamplePlugin()))
        .hasSize(23)
        .allMatch(finding -> finding.problem().isEmpty());
  }

  @Test
  void itsOptionIsSetFromJava() {
    Options options = Options.DEFAULTS.with(ExamplePlugin.POWER, 0.25);
    assertThat(options.get(ExamplePlugin.POWER)).contains(0.25);
    assertThatThrownBy(() -> options.with(ExamplePlugin.POWER, 2.0))
        .hasMessageContainingAll("--cosine-power", "from 0 to 1");
  }
}
