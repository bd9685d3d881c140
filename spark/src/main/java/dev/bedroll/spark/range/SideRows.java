package dev.bedroll.spark.range;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.bedroll.parquet.footer.Bounds;
import dev.bedroll.spark.catalyst.Scala;
import dev.bedroll.spark.plan.Chain;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.range.block.RowPacker;
import dev.bedroll.spark.range.condition.Range;
import dev.bedroll.spark.range.skip.Box;
import dev.bedroll.spark.source.ScanStatistics;
import dev.bedroll.spark.source.Source;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;

/** What is known of the rows of one side of a join before it is read. A sample is read when it is first needed. */
final class SideRows {
    /** Fewer rows say too little, if filters have left only them of a sample. */
    private static final int MIN_SAMPLE = 512;

    /** The {@code rows} that passed the side's filters, out of {@code read}. */
    private record Sample(List<Attribute> columns, List<InternalRow> rows, int read) {}

    private final Chain<LogicalPlan> chain;
    private final Source source;
    private final Supplier<Optional<Sample>> sample;

    /** The sample can answer for {@code ranges}. */
    SideRows(LogicalPlan plan, List<Range> ranges) {
        this.chain = throughExchanges(plan);
        this.source = Source.of(chain.base(), chain.filters());
        this.sample = Suppliers.memoize(() -> draw(ranges));
    }

    /** Adaptive execution plans a join again once a stage below it has run, and must then know no less. */
    private static Chain<LogicalPlan> throughExchanges(LogicalPlan plan) {
        Chain<LogicalPlan> chain = Chain.of(plan);
        if (chain.base() instanceof LogicalQueryStage stage) {
            return throughExchanges(chain.over(stage.logicalPlan()));
        }
        return chain.base() instanceof Repartition moved ? throughExchanges(chain.over(moved.child())) : chain;
    }

    /** Before the side's filters. */
    Optional<Long> stored() {
        return source.rows().or(() -> source.estimates().map(ScanStatistics::rows));
    }

    /** After them. */
    Optional<Double> kept() {
        return sample.get()
                .flatMap(drawn ->
                        stored().map(rows -> (double) rows * drawn.rows().size() / drawn.read()));
    }

    /** The sample's ranges, in blocks. */
    Optional<List<byte[]>> packed(Range range) {
        Range ofBase = range.map(chain::inline);
        return ofSample(drawn -> Lists.newArrayList(new RowPacker(
                                Expressions.bindAll(ofBase.binaryKeys(), drawn.columns()),
                                Expressions.bind(ofBase.first(), drawn.columns()),
                                Expressions.bind(ofBase.last(), drawn.columns()),
                                List.of(),
                                false)
                        .pack(drawn.rows().iterator())))
                .<List<byte[]>>map(List::copyOf)
                .filter(blocks -> !blocks.isEmpty());
    }

    /** The sample's values of a part of a range, without nulls. */
    List<Object> values(Expression expression) {
        return ofSample(drawn -> {
                    Expression bound = Expressions.bind(chain.inline(expression), drawn.columns());
                    return drawn.rows().stream()
                            .map(bound::eval)
                            .filter(Objects::nonNull)
                            .toList();
                })
                .orElse(List.of());
    }

    /**
     * Whether the sample is like the whole in the columns of {@code range}'s bounds. It is the first rows of a few
     * places, so it is not if the rows are in some order.
     */
    boolean isTypical(Range range) {
        List<Attribute> columns =
                Scala.list(Expressions.references(List.of(chain.inline(range.start()), chain.inline(range.end())))
                        .toSeq());
        return sample.get()
                .filter(drawn -> 2L * drawn.read() >= stored().orElse(Long.MAX_VALUE)
                        || columns.stream().allMatch(column -> isScattered(drawn, column)))
                .isPresent();
    }

    private boolean isScattered(Sample drawn, Attribute column) {
        Expression value = Expressions.bind(column, drawn.columns());
        LongSummaryStatistics ofOnePlace = drawn.rows().stream()
                .limit(MIN_SAMPLE / 2)
                .flatMap(row -> value.eval(row) instanceof Number number ? Stream.of(number) : Stream.empty())
                .mapToLong(Number::longValue)
                .summaryStatistics();
        return groupBounds(column).stream()
                .reduce((a, b) -> (Bounds.OfLong) a.union(b).orElseThrow())
                .filter(all -> 2 * ((double) ofOnePlace.getMax() - (double) ofOnePlace.getMin()) >= span(all))
                .isPresent();
    }

    /** The bounds of {@code expression} in each sampled row group, if it is a column of whole numbers or times. */
    List<Bounds.OfLong> boundsOfGroups(Expression expression) {
        return chain.inline(expression) instanceof Attribute column ? groupBounds(column) : List.of();
    }

    private List<Bounds.OfLong> groupBounds(Attribute column) {
        return source.estimates().stream()
                .flatMap(statistics -> statistics.sampledFooters().stream())
                .flatMap(footer ->
                        footer.rowGroups().stream().flatMap(group -> Box.bounds(footer, group, column).stream()))
                .flatMap(bounds -> bounds instanceof Bounds.OfLong numbers ? Stream.of(numbers) : Stream.empty())
                .toList();
    }

    static double span(Bounds.OfLong bounds) {
        return (double) bounds.max() - (double) bounds.min();
    }

    private <T> Optional<T> ofSample(Function<Sample, T> question) {
        return attempt(() -> sample.get().map(question));
    }

    /** If a failure is the query's fault, the query will say so. */
    private static <T> Optional<T> attempt(Supplier<Optional<T>> evaluation) {
        try {
            return evaluation.get();
        } catch (Exception failure) {
            return Optional.empty();
        }
    }

    /**
     * Only rows that the query can see: a view may hide the others. The driver runs no subquery, and nobody's own
     * function.
     */
    private Optional<Sample> draw(List<Range> ranges) {
        List<Expression> filters = chain.filters();
        filters.removeIf(filter -> filter instanceof DynamicPruning || filter instanceof BloomFilterMightContain);
        List<Expression> all = Stream.concat(
                        ranges.stream().flatMap(Range::expressions).map(chain::inline), filters.stream())
                .toList();
        if (!all.stream()
                .allMatch(expression ->
                        Purity.of(expression) && !expression.containsPattern(TreePattern.PLAN_EXPRESSION()))) {
            return Optional.empty();
        }
        List<Attribute> columns = JoinLayout.payload(chain.base(), Expressions.references(all));
        return attempt(() -> {
            List<InternalRow> read = source.sampleRows(columns);
            List<Expression> tests = Expressions.bindAll(filters, columns);
            List<InternalRow> kept = read.stream()
                    .filter(row -> tests.stream().allMatch(test -> Boolean.TRUE.equals(test.eval(row))))
                    .toList();
            return kept.isEmpty() || kept.size() < Math.min(MIN_SAMPLE, read.size() / 2)
                    ? Optional.empty()
                    : Optional.of(new Sample(columns, kept, read.size()));
        });
    }
}
