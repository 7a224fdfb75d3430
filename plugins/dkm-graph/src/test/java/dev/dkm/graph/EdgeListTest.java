package dev.dkm.graph;

import static dev.dkm.samples.Samples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EdgeListTest {
  private static final Dkm DKM = Dkm.create();
  private static final Table NODES = Table.of(Column.of("id", "a", "b", "c", "d"));
  @TempDir Path folder;

  private static double[][] weights(Table table) {
    return Made.dense(table.links().orElseThrow().weights());
  }

  private Table read(String nodes, String edges) throws IOException {
    return DKM.read(
            Files.writeString(folder.resolve("nodes.csv"), nodes),
            Options.DEFAULTS.with(
                GraphPlugin.EDGES,
                Files.writeString(folder.resolve("edges.csv"), edges).toString()),
            Listener.SILENT)
        .table();
  }

  @Test
  void loopsAndRepeatsChangeNothing() {
    assertThat(
            weights(
                GraphPlugin.link(
                    NODES, Made.edges("a b", "b a", "a b", "c c", "b c"), Options.DEFAULTS)))
        .isDeepEqualTo(new double[][] {{0, 1, 0, 0}, {1, 0, 1, 0}, {0, 1, 0, 0}, {0, 0, 0, 0}});
  }

  @Test
  void weightsAddUpAndMayHaveADirection() {
    assertThat(
            weights(
                GraphPlugin.link(
                    NODES,
                    Made.edges("a b 2", "a b 3", "b a 1", "c d 0"),
                    Options.DEFAULTS.with(GraphPlugin.DIRECTED, true))))
        .isDeepEqualTo(new double[][] {{0, 5, 0, 0}, {1, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}});
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "from,to\n1,2\n2,3\n",
        "1,2\n2,3\n",
        ",from,to\n0,1,2\n1,2.0,3\n",
        "\uFEFFfrom;to;weight\r\n1;2;1\r\n2;3;1\r\n",
        "# A path\n1\t2\n2\t3\n",
        "1 2\n2 3\n",
        "1,2,\n2,3,\n"
      })
  void aFileAsPeopleSaveItGivesTheSameLinks(String edges) throws IOException {
    assertThat(weights(read("ID,x\n1,5\n2,6\n3,7\n", edges)))
        .isDeepEqualTo(new double[][] {{0, 1, 0}, {1, 0, 1}, {0, 1, 0}});
  }

  @Test
  void faultsNameTheirLine() {
    assertRefused(
        () -> read("id,x\na,1\nb,2\n", "from,to\na,b\nb,e\n"), "edges.csv, line 3", "'e'");
    assertRefused(
        () -> read("id,x\na,1\nb,2\na,3\n", "a,b\n"), "nodes.csv, line 4", "line 2", "'a'");
    assertRefused(() -> read("id,x\na,1\nb,2\n", "from,to,w\na,b,-1\n"), "line 2", "'-1'");
    assertRefused(() -> read("name,x\na,1\nb,2\n", "a,b\n"), "--id-column");
  }
}
