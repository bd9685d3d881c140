package dev.bedroll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlaceOptionsTest {
    private static final String THRESHOLD = "spark.sql.autoBroadcastJoinThreshold";

    @ParameterizedTest
    @CsvSource({"512, 10", "12000, 60", "500000, 256"})
    void theBroadcastThresholdGrowsWithTheHeap(long heapMegabytes, long megabytes) {
        assertThat(PlaceOptions.broadcastBytes(heapMegabytes << 20)).isEqualTo(megabytes << 20);
    }

    @Test
    void aClusterKeepsSparksThreshold() {
        assertThat(new PlaceOptions().settings(Map.of())).containsKey(THRESHOLD);
        assertThat(new PlaceOptions().settings(Map.of("spark.master", "yarn"))).doesNotContainKey(THRESHOLD);
    }
}
