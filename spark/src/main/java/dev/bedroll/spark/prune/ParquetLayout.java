package dev.bedroll.spark.prune;

import dev.bedroll.spark.footer.Field;
import dev.bedroll.spark.footer.FileFooter;
import dev.bedroll.spark.footer.LeafStatistics;
import dev.bedroll.spark.footer.ParquetFiles;
import dev.bedroll.spark.footer.ScanStatistics;
import dev.bedroll.spark.footer.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SQLConf$;
import org.apache.spark.sql.types.DataType;

/** A Parquet scan's layout, from its footers. They are read only if a question is asked. */
final class ParquetLayout implements Layout {

    /** Proof needs every footer, which beyond this many files takes too long. */
    private static final int MAX_PROVED_FILES = 1024;

    private static final String LOSES_STRUCTS = "spark.sql.legacy.parquet.returnNullStructIfAllFieldsMissing";

    private final Supplier<Optional<ParquetFiles>> files;
    private final Supplier<Optional<ScanStatistics>> statistics;
    private final Supplier<List<FileFooter>> footers;

    ParquetLayout(LogicalPlan scan, List<Expression> filters) {
        files = once(() -> ParquetFiles.of(scan, filters));
        statistics = once(() -> files.get().flatMap(ParquetFiles::statistics));
        footers = once(() -> files.get().map(ParquetFiles::affordableFooters).orElse(List.of()));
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
        boolean found = footers.get().stream()
                .flatMap(footer -> footer.field(path).stream())
                .anyMatch(Field::isTwoLevelList);
        return found ? 2 : 1;
    }

    /** Spark 4.0 takes a struct for null in a file that has none of the requested fields. Later ones can be told to. */
    @Override
    public Optional<String> misreads(String column, DataType type) {
        if (SQLConf$.MODULE$.containsConfigKey(LOSES_STRUCTS)
                && !Boolean.parseBoolean(
                        SQLConf.get().getConfString(LOSES_STRUCTS).strip())) {
            return Optional.empty();
        }
        boolean proved = files.get()
                .filter(all -> all.files().size() <= MAX_PROVED_FILES)
                .filter(all -> all.footers(footer -> keepsStructs(footer, List.of(column), type)).stream()
                        .allMatch(keeps -> keeps.orElse(false)))
                .isPresent();
        return proved
                ? Optional.empty()
                : Optional.of("the reader would take a struct for null if a file lacked the needed fields");
    }

    private static boolean keepsStructs(FileFooter footer, List<String> path, DataType type) {
        List<Boolean> storedParts = Types.parts(type).entrySet().stream()
                .filter(part -> footer.field(Types.step(path, part.getKey())).isPresent())
                .map(part -> keepsStructs(footer, Types.step(path, part.getKey()), part.getValue()))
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
