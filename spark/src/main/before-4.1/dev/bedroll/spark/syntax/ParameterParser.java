package dev.bedroll.spark.syntax;

import org.apache.spark.sql.catalyst.parser.ParserInterface;

/** In Spark 4.0 the session binds parameters itself. */
abstract class ParameterParser implements ParserInterface {
    abstract ParserInterface delegate();
}
