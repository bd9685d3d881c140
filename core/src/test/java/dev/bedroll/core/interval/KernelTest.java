package dev.bedroll.core.interval;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class KernelTest {
    @Property(seed = "1", tries = 500)
    void sweepFindsWhatANestedLoopFinds(@ForAll long seed) {
        Random random = new Random(seed);
        long span = RandomIntervals.span(random);
        Intervals build = RandomIntervals.draw(random, random.nextInt(200), span, 1);
        Intervals probes = RandomIntervals.draw(random, random.nextInt(200), span, 1);
        build.sort(0, build.size());
        probes.sort(0, probes.size());
        Sweep sweep = new Sweep(build);
        sweep.reset(0, build.size());

        for (int p = 0; p < probes.size(); p++) {
            long start = probes.start(p);
            long end = probes.end(p);
            sweep.seek(start, end);
            if (random.nextInt(5) == 0) {
                // A semi join reads one match and moves on.
                assertThat(sweep.next() >= 0).isEqualTo(overlapping(build, start, end).length > 0);
            } else {
                assertThat(IntStream.generate(sweep::next)
                                .takeWhile(i -> i >= 0)
                                .sorted()
                                .toArray())
                        .isEqualTo(overlapping(build, start, end));
            }
        }
    }

    private static int[] overlapping(Intervals build, long start, long end) {
        return IntStream.range(0, build.size())
                .filter(i -> build.start(i) <= end && start <= build.end(i))
                .toArray();
    }
}
