package dev.bedroll.spark.scan.read;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;

/** A field that is null throughout, because it is not in the file or is read at another stage. */
final class AbsentVector extends DecodedVector {
    private int size;

    AbsentVector(DataType type) {
        super(new Place(type, 0, 0, 0), null);
    }

    @Override
    void readValues(int slots) {
        size = slots;
    }

    @Override
    public boolean isNullAt(int row) {
        return true;
    }

    @Override
    public int numNulls() {
        return size;
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        AbsentVector child = new AbsentVector(((StructType) type).fields()[ordinal].dataType());
        child.size = size;
        return child;
    }
}
