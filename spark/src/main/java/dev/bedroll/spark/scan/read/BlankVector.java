package dev.bedroll.spark.scan.read;

import dev.bedroll.parquet.decode.Leaf;

/** A leaf of which the query sees only where it is null. No value is decoded. */
final class BlankVector extends DecodedVector {
    BlankVector(Place place, Leaf leaf) {
        super(place, leaf);
    }

    @Override
    void readValues(int slots) {}
}
