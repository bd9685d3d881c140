/** JMH benchmarks of single operators, kernels and rules. */
package dev.bedroll.bench.micro;
