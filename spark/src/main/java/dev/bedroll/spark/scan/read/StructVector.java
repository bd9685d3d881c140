package dev.bedroll.spark.scan.read;

import dev.bedroll.parquet.decode.Leaf;
import dev.bedroll.spark.vector.NullInEveryField;
import java.util.List;
import org.apache.spark.sql.vectorized.ColumnVector;

/** A struct, or the entries of a map. */
final class StructVector extends DecodedVector implements NullInEveryField {
    /** There may be one more than the type has, which is read only to tell where the struct is null. */
    final DecodedVector[] fields;

    StructVector(Place place, Leaf guide, List<DecodedVector> fields) {
        super(place, guide);
        this.fields = fields.toArray(DecodedVector[]::new);
    }

    @Override
    void readValues(int slots) {
        for (DecodedVector field : fields) {
            field.read(slots);
        }
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        return fields[ordinal];
    }
}
