package dev.bedroll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExamplesTest {
    private static final Path EXAMPLES = Path.of(System.getProperty("bedroll.root"), "examples");

    @ParameterizedTest
    @ValueSource(strings = {"nested", "genomic", "time-window", "address-lookup"})
    void printsWhatItsCsvFileHolds(String name) throws IOException {
        String sql = Files.readString(EXAMPLES.resolve(name + ".sql")).replace("'data/", "'" + EXAMPLES + "/data/");

        assertThat(Outcome.csv(sql)).isEqualTo(Files.readString(EXAMPLES.resolve(name + ".csv")));
    }
}
