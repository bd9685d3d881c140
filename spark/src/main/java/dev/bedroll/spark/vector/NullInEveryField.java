package dev.bedroll.spark.vector;

/** A vector of structs whose children are null wherever it is. */
public interface NullInEveryField {}
