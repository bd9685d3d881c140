package dev.bedroll.cli.files;

/**
 * How a table lies in a delimited file.
 *
 * @param firstLine that of the header, or of the first row if there is none
 * @param hasRowNames whether rows begin with a cell that the header leaves out, as R writes them
 */
record Layout(char separator, long firstLine, boolean hasHeader, boolean hasRowNames) {}
