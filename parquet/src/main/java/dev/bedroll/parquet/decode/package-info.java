/**
 * The way from a Parquet page to primitive arrays. parquet-java finds the pages.
 *
 * <p>A leaf stores one <em>entry</em> for each value, null and empty list. {@link dev.bedroll.parquet.decode.Nesting}
 * says which entries some rows have, and {@link dev.bedroll.parquet.decode.Leaf} decodes just those. Whatever the bytes
 * are, a decoder gives values or throws, and allocates no more than the footer announces.
 */
package dev.bedroll.parquet.decode;
