package dev.bedroll.spark.syntax;

/** Has none of the methods that parsers gained in Spark 4.3. */
abstract class VersionedParser extends ParameterParser {}
