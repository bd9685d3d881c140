package dev.bedroll.core.interval;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class IntervalsTest {
    @Property(seed = "1", tries = 300)
    void sortingOrdersEachGroupAndLosesNothing(@ForAll long seed) {
        Random random = new Random(seed);
        int groups = 1 + random.nextInt(4);
        Intervals intervals = RandomIntervals.draw(random, random.nextInt(2000), RandomIntervals.span(random), groups);
        List<List<Long>> before = records(intervals);

        int[] bounds = intervals.gather(groups);
        for (int group = 0; group < groups; group++) {
            intervals.sort(bounds[group], bounds[group + 1]);
            assertThat(records(intervals).subList(bounds[group], bounds[group + 1]))
                    .isSortedAccordingTo(Comparator.comparing(record -> record.get(0)));
        }

        assertThat(bounds[groups]).isEqualTo(before.size());
        assertThat(records(intervals).stream()
                        .sorted(Comparator.comparing(record -> record.get(2)))
                        .toList())
                .isEqualTo(before);
    }

    @Test
    void gatheringKeepsTheOrderWithinAGroup() {
        Intervals intervals = new Intervals();
        int[] groups = {2, 0, 2, 0};
        for (int i = 0; i < groups.length; i++) {
            intervals.add(groups[i], 0, 0, i);
        }

        assertThat(intervals.gather(3)).containsExactly(0, 2, 2, 4);
        assertThat(records(intervals)).extracting(record -> record.get(2)).containsExactly(1L, 3L, 0L, 2L);
    }

    private static List<List<Long>> records(Intervals intervals) {
        return IntStream.range(0, intervals.size())
                .mapToObj(i -> List.of(intervals.start(i), intervals.end(i), intervals.payload(i)))
                .toList();
    }
}
