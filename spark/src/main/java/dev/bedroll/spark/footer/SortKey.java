package dev.bedroll.spark.footer;

import java.util.List;

/** One of the {@code sorting_columns} that a writer declared for a row group. The path is spelt as in the file. */
public record SortKey(List<String> path, boolean descending) {}
