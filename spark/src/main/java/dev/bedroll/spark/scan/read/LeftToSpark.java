package dev.bedroll.spark.scan.read;

/** A file is one for Spark's reader, which gives its rows or its usual error. */
final class LeftToSpark extends Exception {
    final Count reason;

    LeftToSpark(Count reason) {
        super(reason.label(), null, false, false);
        this.reason = reason;
    }
}
