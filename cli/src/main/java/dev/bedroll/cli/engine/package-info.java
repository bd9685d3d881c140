/** Starts Spark inside this process. */
package dev.bedroll.cli.engine;
