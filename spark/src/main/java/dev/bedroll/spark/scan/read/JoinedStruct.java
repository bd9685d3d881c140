package dev.bedroll.spark.scan.read;

import dev.bedroll.spark.vector.SameRowsView;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.vectorized.ColumnVector;

/** A struct of which some fields were decoded for a filter, and the others for the rows that passed it. */
final class JoinedStruct extends SameRowsView {
    private final ColumnVector[] fields;

    private JoinedStruct(StructVector tested, StructVector rest, UnaryOperator<ColumnVector> passed) {
        super(rest, rest.dataType());
        this.fields = new ColumnVector[rest.fields.length];
        Arrays.setAll(fields, i -> join(tested.fields[i], rest.fields[i], passed));
    }

    /** One field's vectors of the two stages, as one. {@code passed} brings the first to the rows of the second. */
    static ColumnVector join(DecodedVector tested, DecodedVector rest, UnaryOperator<ColumnVector> passed) {
        if (tested instanceof AbsentVector) {
            return rest;
        }
        return rest instanceof AbsentVector
                ? passed.apply(tested)
                : new JoinedStruct((StructVector) tested, (StructVector) rest, passed);
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        return fields[ordinal];
    }
}
