package dev.bedroll.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TpchIT {
    @TempDir
    static Path data;

    private static String bench(String arguments) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output, true);
        BenchCommand.commandLine()
                .setOut(writer)
                .setErr(writer)
                .execute(ArrayUtils.add(arguments.split(" "), "--data=" + data));
        return output.toString();
    }

    @Test
    void flatAndNestedQueriesAgreeOnEveryEngine() {
        assertThat(bench("--scale=0.01 --runs=0 tpch tpch-nested"))
                .contains(
                        "Cases that agree: 27 of 27", "[MAIL, 64, 86] [SHIP, 61, 96] from bedroll, stock, flat, duck");
    }

    @Test
    void aProfileOfANestedScanFindsTheReader() {
        assertThat(bench("--scale=0.01 --runs=1 --only=bedroll --profile nested-q1"))
                .containsPattern("Parquet decoding \\d+%.*planning and scheduling \\d+%");
    }
}
