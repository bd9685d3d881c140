package dev.bedroll.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bedroll.cli.engine.EmbeddedSpark;
import dev.bedroll.cli.measure.BytesRead;
import java.io.IOException;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class DemoTest {
    private final StringWriter out = new StringWriter();
    private final Demo demo = new Demo(EmbeddedSpark.newSession(BytesRead.settings()), out);

    @Test
    void showsEveryQueryWithItsCostsAndAnswer() throws IOException {
        demo.run(0.05);

        assertThat(out.toString())
                .contains(DemoQuery.ALL.stream().map(DemoQuery::title).toList());
        assertThat(out.toString().lines().map(String::strip))
                .filteredOn(line -> line.matches("(time|bytes read|bytes shuffled) +\\d.*|Same answer: [1-9].*"))
                .hasSize(4 * DemoQuery.ALL.size());
    }

    @Test
    void failsWhenBedrollChangesTheAnswer() {
        assertThatThrownBy(() -> demo.show(new DemoQuery("none", "Differs", "SELECT '${spark.bedroll.enabled}'")))
                .hasMessage("the runs do not agree: [[false], [true]]");
    }
}
