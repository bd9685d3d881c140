package dev.bedroll.bench;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.apache.commons.lang3.ArrayUtils;

/** What one run of the benchmark's command did, in this process. */
record BenchRun(int status, String output) {
    static BenchRun of(Path data, String arguments) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output, true);
        int status = BenchCommand.commandLine()
                .setOut(writer)
                .setErr(writer)
                .execute(ArrayUtils.add(arguments.split(" "), "--data=" + data));
        return new BenchRun(status, output.toString());
    }
}
