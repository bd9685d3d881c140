package dev.bedroll.core.interval;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RangeCutsTest {
    @Property(seed = "1", tries = 200)
    void twoIntervalsThatOverlapMeetOnceWithOneAtHome(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 9) int partitions) {
        Random random = new Random(seed);
        Intervals all = RandomIntervals.draw(random, 40, RandomIntervals.span(random), 1);
        RangeCuts cuts = RangeCuts.choose(starts(all), all, 1, partitions);
        int key = random.nextInt();

        for (int a = 0; a < all.size(); a++) {
            for (int b = 0; b < all.size(); b++) {
                if (all.start(a) <= all.end(b) && all.start(b) <= all.end(a)) {
                    Map<Integer, Boolean> others = copies(cuts, key, all, b);
                    assertThat(copies(cuts, key, all, a).entrySet())
                            .filteredOn(copy ->
                                    others.containsKey(copy.getKey()) && (copy.getValue() || others.get(copy.getKey())))
                            .hasSize(1);
                }
            }
        }
    }

    /** For each partition with a copy, whether it is at home there. */
    private static Map<Integer, Boolean> copies(RangeCuts cuts, int key, Intervals all, int index) {
        int home = cuts.rangeOf(all.start(index));
        return IntStream.rangeClosed(home, cuts.lastRange(home, all.end(index)))
                .boxed()
                .collect(Collectors.toMap(range -> cuts.partitionOf(key, range), range -> range == home));
    }

    @Test
    void wideIntervalsGetOnlyTheRangesThatTheHottestKeyNeeds() {
        Intervals narrow = new Intervals();
        Intervals wide = new Intervals();
        for (int i = 0; i < 1000; i++) {
            narrow.add(0, i, i + 1, i);
            wide.add(0, i, Long.MAX_VALUE, i);
        }

        assertThat(RangeCuts.choose(starts(narrow), narrow, 0.01, 16).ranges()).isEqualTo(16);
        assertThat(RangeCuts.choose(starts(wide), wide, 0.01, 16).ranges()).isOne();
        assertThat(RangeCuts.choose(starts(wide), wide, 0.3, 16).ranges()).isEqualTo(5);
        assertThat(RangeCuts.choose(new long[0], new Intervals(), 0, 16).ranges())
                .isOne();
    }

    private static long[] starts(Intervals intervals) {
        return IntStream.range(0, intervals.size()).mapToLong(intervals::start).toArray();
    }
}
