package dev.dkm.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Random;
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

  private List<Long> dealt(List<Block> given, Census counted, int from, int to) {
    Dealer dealer = new Dealer(census);
    ListMultimap<Integer, Block> shares = ArrayListMultimap.create();
    given.forEach(
        block ->
            dealer.scattered(block).forEachRemaining(share -> shares.put(share._1(), share._2())));
    return dealer.cuts(counted.starts(), from, to).stream()
        .flatMap(cut -> cut.gathered(shares.get(cut.piece())).stream())
        .map(Block::key)
        .toList();
  }

  @Test
  void thePiecesHoldTheSpansOfTheSortedRows() {
    List<Long> sorted = LongStream.of(keys).sorted().boxed().toList();
    for (int[] span : new int[][] {{0, 1}, {1, 2}, {2, 2}, {2, 50_001}, {79_990, 80_000}}) {
      assertThat(dealt(blocks, census, span[0], span[1]))
          .isEqualTo(sorted.subList(span[0], span[1]));
    }
    assertThat(Block.key(census.first())).isEqualTo(sorted.get(0));
    assertThat(census.different()).isCloseTo(60_000, withinPercentage(5));
  }

  @Test
  void rowsThatHaveChangedAreRefused() {

    assertThatThrownBy(() -> dealt(blocks.subList(1, blocks.size()), census, 0, 80_000))
        .hasMessageContaining("other rows");
  }

  @Test
  void theSamePiecesServeOnceRowsAreLeftOut() {
    long[] left = LongStream.of(keys).filter(key -> key % 3 > 0 && key > Census.KEYS / 2).toArray();
    List<Block> fewer = List.of(Block.of(LongStream.of(left).mapToObj(DealerTest::row).toList()));
    assertThat(dealt(fewer, Census.of(fewer.iterator()), 0, left.length))
        .isEqualTo(LongStream.of(left).sorted().boxed().toList());
  }
}
