package dev.bedroll.spark.prune;

import dev.bedroll.spark.footer.Field;
import dev.bedroll.spark.footer.FileFooter;
import dev.bedroll.spark.footer.LeafPaths;
import dev.bedroll.spark.footer.LeafStatistics;
import dev.bedroll.spark.footer.ParquetFiles;
import dev.bedroll.spark.footer.ScanStatistics;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SQLConf$;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** A Parquet scan's layout, from its footers. They are read only if a question is asked. */
final class ParquetLayout implements Layout {

    // A proof needs every footer. One that saves a single leaf is worth fewer than one that saves a whole column.
    private static final int MAX_FILES_FOR_A_LEAF = 256;
    private static final int MAX_FILES_FOR_A_COLUMN = 1024;

    private static final String LOSES_STRUCTS = "spark.sql.legacy.parquet.returnNullStructIfAllFieldsMissing";

    private final Supplier<Optional<ParquetFiles>> files;
    private final Supplier<Optional<ScanStatistics>> statistics;

    ParquetLayout(LogicalPlan scan, List<Expression> filters) {
        files = once(() -> ParquetFiles.of(scan, filters));
        statistics = once(() -> files.get().flatMap(ParquetFiles::statistics));
    }

    /** A leaf that some file lacks is a last resort, as the reader then has to pick another itself. */
    @Override
    public double cost(List<String> path, DataType type) {
        return statistics
                .get()
                .map(sample -> sample.leaf(path)
                        .filter(LeafStatistics::inEverySampledFile)
                        .map(leaf -> (double) leaf.compressedBytes())
                        .orElse(Double.MAX_VALUE))
                .orElse(Layout.super.cost(path, type));
    }

    /** Spark would mistake a two-level list of structs, cut to one field, for a three-level list of that field. */
    @Override
    public int minElementFields(List<String> path) {
        return holdsInEveryFile(
                        MAX_FILES_FOR_A_LEAF,
                        footer ->
                                footer.field(path).filter(Field::isTwoLevelList).isEmpty())
                ? 1
                : 2;
    }

    @Override
    public Optional<String> misreads(String column, DataType type) {
        List<String> path = List.of(column);
        if (losesStructs() && !holdsInEveryFile(MAX_FILES_FOR_A_COLUMN, footer -> keepsStructs(footer, path, type))) {
            return Optional.of("the reader would take a struct for null if a file lacked the needed fields");
        }
        if (readsRows()
                && type.existsRecursively(
                        part -> part instanceof ArrayType array && array.elementType() instanceof StructType)
                && !holdsInEveryFile(MAX_FILES_FOR_A_COLUMN, footer -> keepsTwoLevelLists(footer, path, type))) {
            return Optional.of("the row reader would misread a two-level list if a file lacked the needed fields");
        }
        return Optional.empty();
    }

    /** Spark 4.0 takes a struct for null in a file that has none of the requested fields. Later ones can be told to. */
    private static boolean losesStructs() {
        return !SQLConf$.MODULE$.containsConfigKey(LOSES_STRUCTS)
                || Boolean.parseBoolean(
                        SQLConf.get().getConfString(LOSES_STRUCTS).strip());
    }

    private static boolean readsRows() {
        return !SQLConf.get().parquetVectorizedReaderEnabled()
                || !SQLConf.get().parquetVectorizedReaderNestedColumnEnabled();
    }

    /** The row reader drops the requested fields that a file lacks, which may leave one. */
    private static boolean keepsTwoLevelLists(FileFooter footer, List<String> path, DataType type) {
        if (type instanceof ArrayType array
                && array.elementType() instanceof StructType struct
                && footer.field(path).filter(Field::isTwoLevelList).isPresent()) {
            List<String> element = LeafPaths.step(path, LeafPaths.ELEMENT);
            if (Arrays.stream(struct.fieldNames())
                            .filter(name ->
                                    footer.field(LeafPaths.step(element, name)).isPresent())
                            .count()
                    < 2) {
                return false;
            }
        }
        return LeafPaths.parts(type).entrySet().stream()
                .allMatch(part -> keepsTwoLevelLists(footer, LeafPaths.step(path, part.getKey()), part.getValue()));
    }

    /** False also if there are too many files to tell, a footer is unreadable, or fields are not found by name. */
    private boolean holdsInEveryFile(int maxFiles, Predicate<FileFooter> test) {
        return files.get()
                .filter(all -> all.files().size() <= maxFiles && !SQLConf.get().parquetFieldIdReadEnabled())
                .filter(all -> all.footers(test::test).stream().allMatch(holds -> holds.orElse(false)))
                .isPresent();
    }

    private static boolean keepsStructs(FileFooter footer, List<String> path, DataType type) {
        List<Boolean> storedParts = LeafPaths.parts(type).entrySet().stream()
                .filter(part ->
                        footer.field(LeafPaths.step(path, part.getKey())).isPresent())
                .map(part -> keepsStructs(footer, LeafPaths.step(path, part.getKey()), part.getValue()))
                .toList();
        return footer.field(path).isEmpty()
                || !NestedTypes.isNested(type)
                || (!storedParts.isEmpty() && !storedParts.contains(false));
    }

    private static <T> Supplier<T> once(Supplier<T> load) {
        Map<Boolean, T> loaded = new HashMap<>();
        return () -> loaded.computeIfAbsent(true, key -> load.get());
    }
}
