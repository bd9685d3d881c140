package dev.bedroll.cli.output;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Prints one result. */
interface RowPrinter {
    default void begin() throws IOException {}

    /** A null cell is SQL's NULL. */
    void row(@Nullable String[] cells) throws IOException;

    default void end() throws IOException {}
}
