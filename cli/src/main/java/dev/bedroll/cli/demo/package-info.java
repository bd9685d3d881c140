/** Shows each feature on generated data, with Bedroll off and on. */
package dev.bedroll.cli.demo;
