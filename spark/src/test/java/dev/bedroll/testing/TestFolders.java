package dev.bedroll.testing;

import java.nio.file.Path;

/** Folders that go when the tests end. */
public final class TestFolders {
    private TestFolders() {}

    public static Path create() {
        return org.apache.spark.util.Utils.createTempDir().toPath();
    }
}
