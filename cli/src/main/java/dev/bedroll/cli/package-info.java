/** The {@code bedroll} command: its options, input and exit status. */
package dev.bedroll.cli;
