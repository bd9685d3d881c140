package dev.bedroll.testing;

import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Lowers Spark's default of 200 shuffle partitions for one test class, as a shuffle that Bedroll declines to size would
 * take seconds. Setting the count instead would stop Bedroll from sizing any.
 */
public final class FewPartitions implements BeforeAllCallback, AfterAllCallback {
    private static final int FEW = 4;

    private final Object sparksDefault =
            SQLConf.SHUFFLE_PARTITIONS().defaultValue().get();

    @Override
    public void beforeAll(ExtensionContext context) throws IllegalAccessException {
        setDefault(FEW);
    }

    @Override
    public void afterAll(ExtensionContext context) throws IllegalAccessException {
        setDefault(sparksDefault);
    }

    private static void setDefault(Object count) throws IllegalAccessException {
        FieldUtils.writeField(SQLConf.SHUFFLE_PARTITIONS(), "_defaultValue", count, true);
    }
}
