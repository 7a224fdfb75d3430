package dev.dkm.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.SparseMatrix;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigModel;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GraphLayerTest {
  private static final int N = 7;
  private static final int M = 3;

  /** Against plain loops over the dense N by N matrices. The last node has no link. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theBlocksAreThoseOfTheDenseGramMatrix(boolean directed) {
    double[][] a = new double[N][N];
    SparseMatrix.Builder links = new SparseMatrix.Builder(N, N);
    for (int[] link : new int[][] {{0, 1}, {1, 2}, {2, 0}, {2, 3}, {4, 3}, {5, 0}}) {
      links.add(link[0], link[1], 1);
      a[link[0]][link[1]] = 1;
      if (!directed) {
        links.add(link[1], link[0], 1);
        a[link[1]][link[0]] = 1;
      }
    }
    Matrix x = Rig.random(N, 5, 1);
    Matrix w =
        Matrix.of(
            new double[] {0.2, 0, 0}, new double[] {0.5, -0.1, 0}, new double[] {-0.4, 0.3, 0.1});
    Spec layer =
        Spec.of("graph")
            .with("inducing", 4)
            .with("own", 0.3)
            .with("centre", false)
            .with("directed", directed);
    Rig rig =
        new Rig(
            new Workbench(),
            RigModel.of(
                Rig.INPUT,
                List.of(layer, Rig.PROBE, Spec.of("kernel").with("nugget", 0.1)),
                "gaussian",
                Shape.row(5),
                1),
            x,
            Rig.random(N, 1, 2),
            Map.of(
                "input/inducing",
                Matrix.of(M, 5, (i, j) -> i == j ? 1 : 0),
                "1.graph/root",
                w,
                "1.graph/nodes",
                Matrix.of(new double[] {2, 6, 0, 4})),
            links.build());
    // The inducing inputs are the first three axes, so whitening only drops the other two.
    double[][] u = new double[N][M];
    double[] rest = new double[N];
    double[] out = new double[N];
    double[] in = new double[N];
    for (int i = 0; i < N; i++) {
      for (int k = 0; k < M; k++) {
        for (int j = 0; j <= k; j++) {
          u[i][j] +=
              x.get(i, k)
                  / Math.sqrt(5)
                  * (j == k ? Math.exp(w.get(k, k)) : w.get(k, j) / Math.sqrt(M));
        }
      }
      rest[i] = (Math.pow(x.get(i, 3), 2) + Math.pow(x.get(i, 4), 2)) / 5;
      a[i][i] = 1;
      for (int j = 0; j < N; j++) {
        out[i] += a[i][j];
        in[j] += a[i][j];
      }
    }
    Matrix smooth = Matrix.of(N, N, (i, j) -> a[i][j] / Math.sqrt(out[i] * in[j]));
    Matrix low =
        Matrix.of(N, N, (i, j) -> u[i][0] * u[j][0] + u[i][1] * u[j][1] + u[i][2] * u[j][2]);
    Matrix spanned = mixed(low, smooth);
    Matrix whole = mixed(Matrix.of(N, N, (i, j) -> low.get(i, j) + (i == j ? rest[i] : 0)), smooth);
    int[] chosen = {2, 6, 0, 4};
    Rig.Probe found = rig.probes().get(1);
    assertThat(found.ii().toArray())
        .containsExactly(
            Matrix.of(4, 4, (i, j) -> spanned.get(chosen[i], chosen[j])).toArray(), within(1e-12));
    assertThat(found.ti().toArray())
        .containsExactly(
            Matrix.of(N, 4, (i, j) -> spanned.get(i, chosen[j])).toArray(), within(1e-12));
    assertThat(found.t().toArray())
        .containsExactly(Matrix.of(N, 1, (i, j) -> whole.get(i, i)).toArray(), within(1e-12));
    assertThat(rig.shaken(1).loss(N).gradientFault(10)).isEmpty();
  }

  private static Matrix mixed(Matrix g, Matrix a) {
    return Matrix.of(
        N,
        N,
        (i, j) -> {
          double sum = 0;
          for (int k = 0; k < N; k++) {
            for (int l = 0; l < N; l++) {
              sum += g.get(k, l) * (a.get(i, k) * a.get(j, l) + a.get(k, i) * a.get(l, j)) / 2;
            }
          }
          return 0.3 * g.get(i, j) + 0.7 * sum;
        });
  }
}
