package dev.bedroll.fuzz;

import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** A column or an expression, as SQL. */
record Value(String sql, DataType type) {
    boolean isNested() {
        return type instanceof StructType || isCollection();
    }

    boolean isCollection() {
        return type instanceof ArrayType || type instanceof MapType;
    }
}
