/** Measures what a query costs. */
package dev.bedroll.cli.measure;
