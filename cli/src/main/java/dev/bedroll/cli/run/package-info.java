/** Runs statements, streams their rows and words their errors. */
package dev.bedroll.cli.run;
