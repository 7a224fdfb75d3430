package dev.dkm.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.junit.jupiter.api.Test;

class DealerTest {
  private static final int COLUMNS = 30;

  /** Half of them share their key with another. */
  private final long[] keys =
      LongStream.concat(
              new Random(1).longs(60_000, 0, Census.KEYS),
              new Random(1).longs(20_000, 0, Census.KEYS))
          .toArray();

  private final List<Block> blocks =
      Lists.newArrayList(Block.packed(LongStream.of(keys).mapToObj(DealerTest::row).iterator()));
  private final Census census =
      blocks.stream()
          .map(block -> Census.of(List.of(block).iterator()))
          .reduce(new Census(), Census::add);

  private static UnsafeRow row(long key) {
    UnsafeRow row = UnsafeRow.createFromByteArray(8 * (COLUMNS + 1), COLUMNS);
    row.setLong(COLUMNS - 1, key);
    return row;
  }

  private static List<Long> dealt(Dealer dealer, List<Block> blocks) {
    ListMultimap<Integer, Block> shares = ArrayListMultimap.create();
    blocks.forEach(
        block ->
            dealer.scattered(block).forEachRemaining(share -> shares.put(share._1(), share._2())));
    return IntStream.range(0, dealer.pieces())
        .boxed()
        .flatMap(piece -> dealer.gathered(piece, shares.get(piece).iterator()).stream())
        .map(Block::key)
        .toList();
  }

  @Test
  void thePiecesHoldTheSpansOfTheSortedRows() {
    List<Long> sorted = LongStream.of(keys).sorted().boxed().toList();
    List<Dealer.Span> spans =
        List.of(
            new Dealer.Span(0, 1),
            new Dealer.Span(1, 2),
            new Dealer.Span(2, 2),
            new Dealer.Span(2, 50_001),
            new Dealer.Span(79_990, 80_000));
    assertThat(dealt(new Dealer(census, spans), blocks))
        .isEqualTo(
            spans.stream()
                .flatMap(span -> sorted.subList(span.from(), span.to()).stream())
                .toList());
    assertThat(Block.key(census.first())).isEqualTo(sorted.get(0));
    assertThat(census.different()).isCloseTo(60_000, withinPercentage(5));
  }

  @Test
  void rowsThatHaveChangedAreRefused() {
    Dealer dealer = new Dealer(census, List.of(new Dealer.Span(0, 80_000)));
    assertThatThrownBy(() -> dealt(dealer, blocks.subList(1, blocks.size())))
        .hasMessageContaining("other rows");
  }
}
