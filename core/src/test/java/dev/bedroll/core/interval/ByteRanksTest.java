package dev.bedroll.core.interval;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ByteRanksTest {
    @Test
    void coordinatesNeverContradictTheOrder() {
        Random random = new Random(1);
        for (int sampled : List.of(0, 1, 2, 40, 900)) {
            List<byte[]> all = Stream.generate(() -> draw(random)).limit(3000).toList();
            ByteRanks ranks = new ByteRanks(all.subList(0, sampled));

            assertThat(all.stream()
                            .sorted(Arrays::compareUnsigned)
                            .mapToLong(ranks::of)
                            .toArray())
                    .isSorted();
        }
    }

    @Test
    void timesAsTextAreToldApart() {
        List<byte[]> minutes = IntStream.range(0, 5000)
                .mapToObj(minute -> LocalDateTime.of(2024, 1, 1, 0, 0)
                        .plusMinutes(minute)
                        .toString()
                        .getBytes(UTF_8))
                .toList();
        ByteRanks ranks = new ByteRanks(minutes);

        assertThat(minutes.stream().map(ranks::of)).doesNotHaveDuplicates();
    }

    /** Few different bytes after a long common start, so that strings often share prefixes. */
    private static byte[] draw(Random random) {
        int common = 150 * random.nextInt(3);
        byte[] bytes = new byte[common + random.nextInt(12)];
        for (int i = common; i < bytes.length; i++) {
            bytes[i] = (byte) (random.nextInt(3) - 1);
        }
        return bytes;
    }
}
