package dev.bedroll.testing;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** The seeds of the property tests that run Spark. For a long run: {@code -Dseeds=1000}, with {@code -DfirstSeed}. */
public final class Seeds {
    private Seeds() {}

    public static LongStream first(int count) {
        long first = Long.getLong("firstSeed", 0);
        return LongStream.range(first, first + Integer.getInteger("seeds", count));
    }

    /** Neighbouring seeds give {@link Random} nearly the same first draws, so they are scrambled. */
    public static Random random(long seed) {
        return new Random(new SplittableRandom(seed).nextLong());
    }

    public static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
