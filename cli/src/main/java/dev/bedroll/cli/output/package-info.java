/** Prints results. */
package dev.bedroll.cli.output;
