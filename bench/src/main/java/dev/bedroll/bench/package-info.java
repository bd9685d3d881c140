/** Runs the workload's cases and reports them beside their targets. */
package dev.bedroll.bench;
