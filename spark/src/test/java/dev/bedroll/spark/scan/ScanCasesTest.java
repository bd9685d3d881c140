package dev.bedroll.spark.scan;
import org.junit.jupiter.api.DynamicNode;
import java.util.stream.Stream;
import dev.bedroll.testing.Cases;
import java.io.IOException;
import org.junit.jupiter.api.TestFactory;

class ScanCasesTest {
    @TestFactory
    Stream<DynamicNode> cases() throws IOException {
        return Cases.of("scan");
    }
}
