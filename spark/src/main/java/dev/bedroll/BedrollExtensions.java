package dev.bedroll;

import dev.bedroll.spark.config.Settings;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/**
 * Switches Bedroll on: {@code spark.sql.extensions=dev.bedroll.BedrollExtensions}. This is the one list of rules, in
 * the order in which they run, and the only class that is public API.
 */
public final class BedrollExtensions implements Function1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        Settings.register();
        return BoxedUnit.UNIT;
    }
}
