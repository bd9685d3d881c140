package dev.bedroll.core.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class FairSplitsTest {
    @Test
    void aHeavyPieceGoesAloneAndTheRestAreStillDivided() {
        assertThat(FairSplits.cut(new double[] {1, 1, 100, 1, 1, 1, 1}, 4)).containsExactly(2, 3, 5, 7);
        assertThat(FairSplits.cut(new double[0], 4)).isEmpty();
        assertThat(FairSplits.cut(new double[3], 4)).containsExactly(3);
    }

    @Test
    void tasksTakeTheFirstFreeSlot() {
        assertThat(FairSplits.makespan(new double[] {5, 1, 1, 4}, 2)).isEqualTo(6);
    }

    @Property(seed = "1", tries = 300)
    void everyPieceIsInOneRunAndNoRunIsUnfair(
            @ForAll @net.jqwik.api.constraints.Size(min = 1, max = 80) List<@IntRange(max = 1000) Integer> pieces,
            @ForAll @IntRange(min = 1, max = 12) int tasks) {
        double[] weights = pieces.stream().mapToDouble(Integer::doubleValue).toArray();
        double fair = Arrays.stream(weights).sum() / tasks
                + Arrays.stream(weights).max().orElseThrow();

        int[] ends = FairSplits.cut(weights, tasks);

        assertThat(ends)
                .hasSizeBetween(1, tasks)
                .isSorted()
                .doesNotHaveDuplicates()
                .endsWith(weights.length);
        for (int run = 0; run < ends.length; run++) {
            assertThat(Arrays.stream(weights, run == 0 ? 0 : ends[run - 1], ends[run])
                            .sum())
                    .isLessThanOrEqualTo(fair + 1);
        }
    }
}
