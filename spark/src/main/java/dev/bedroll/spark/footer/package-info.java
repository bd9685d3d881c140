/**
 * What Parquet footers say about a scan: rows, fan-out, leaf bytes, bounds and sort order.
 *
 * <pre>
 *   ParquetFiles ── statistics() ──▶ ScanStatistics     a sample of the files, extrapolated to all of them
 *        └───────── footers() ─────▶ FileFooter ─▶ RowGroup ─▶ ColumnChunk
 * </pre>
 *
 * A <em>path</em> names a value as Spark sees it, whatever its physical encoding: field names, with {@code element} to
 * step into an array and {@code key} or {@code value} to step into a map, as in {@code [items, element, price]}. Names
 * match with the session's case sensitivity. A <em>leaf</em> is a path that ends at a primitive.
 *
 * <p>What cannot be read is unknown, never an error. An interrupt ends a call with a {@link
 * java.util.concurrent.CancellationException} and leaves the thread interrupted.
 */
package dev.bedroll.spark.footer;
