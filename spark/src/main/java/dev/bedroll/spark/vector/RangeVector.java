package dev.bedroll.spark.vector;

/** A vector of arrays or maps that says where each is in its children: the elements, or the keys and the values. */
public interface RangeVector {
    int offset(int row);

    int length(int row);
}
