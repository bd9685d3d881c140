/** Shows what Bedroll does to one query: {@code compare} runs it off and on, and {@code explain} only plans it. */
package dev.bedroll.cli.compare;
