/**
 * Kernels that find overlapping intervals. Intervals are closed, on long coordinates, and two overlap exactly when
 * {@code a.start <= b.end && b.start <= a.end}. That also defines the answer for an inverted one, whose end is before
 * its start: it overlaps whatever covers both of its bounds.
 *
 * <p>The <em>build</em> side is held in memory and the <em>probe</em> side is run past it. Only intervals of the same
 * <em>group</em> are compared.
 */
package dev.bedroll.core.interval;
