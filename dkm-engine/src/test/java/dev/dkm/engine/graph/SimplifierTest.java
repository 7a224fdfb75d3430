package dev.dkm.engine.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.math.Whitened;
import dev.dkm.engine.Program;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimplifierTest {
  @Test
  void whiteningWhatWasJustPutTogetherCostsNothing() {
    Expr ii = Program.input("ii", Shape.shared(3, 3));
    Expr z = Program.input("z", Shape.row(3));
    Whitened again =
        new Blocks(
                ii,
                Matrices.product(z, Matrices.transpose(Matrices.cholesky(ii))),
                Sums.squaresPerRow(z))
            .whiten();
    List<Expr> folded = Simplifier.fold(List.of(again.z(), again.residual()));
    assertThat(folded.get(0)).isSameAs(z);
    assertThat(Graphs.order(folded.subList(1, 2))).doesNotContain(z);
  }
}
