/** Times the interval kernels against each other, to calibrate the choice between them. */
package dev.bedroll.bench.kernels;
