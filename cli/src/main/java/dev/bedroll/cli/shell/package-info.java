/** The interactive shell. */
package dev.bedroll.cli.shell;
