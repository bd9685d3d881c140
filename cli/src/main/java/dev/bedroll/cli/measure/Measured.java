package dev.bedroll.cli.measure;

/** A result, and what it cost. */
public record Measured<T>(T result, Cost cost) {}
