/** Readers for CSV and JSON as people save them, which name the line of a bad row. */
package dev.bedroll.cli.files;
