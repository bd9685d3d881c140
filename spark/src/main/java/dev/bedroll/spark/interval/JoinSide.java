package dev.bedroll.spark.interval;

import static dev.bedroll.spark.catalyst.Scala.optional;

import dev.bedroll.spark.catalyst.Plans;
import dev.bedroll.spark.decision.Numbers;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.JoinStrategyHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.NO_BROADCAST_AND_REPLICATION$;
import org.apache.spark.sql.catalyst.plans.logical.NO_BROADCAST_HASH$;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/**
 * One input of a join, and what is known of it before it is read. Its footers and sample are read when first needed.
 */
final class JoinSide {
    final LogicalPlan plan;
    final Range range;
    final String name;

    private final Optional<HintInfo> hint;
    private boolean looked;
    private Optional<ScanSide> scan = Optional.empty();
    private Optional<List<byte[]>> blocks = Optional.empty();

    JoinSide(String name, LogicalPlan plan, Range range, Option<HintInfo> hint) {
        this.name = name;
        this.plan = plan;
        this.range = range;
        this.hint = optional(hint);
    }

    boolean isHinted(JoinStrategyHint strategy) {
        return hint.filter(info -> info.strategy().contains(strategy)).isPresent();
    }

    /** By Spark's own estimate and thresholds. */
    boolean canBroadcast() {
        return isHinted(BROADCAST$.MODULE$)
                || (!isHinted(NO_BROADCAST_HASH$.MODULE$)
                        && !isHinted(NO_BROADCAST_AND_REPLICATION$.MODULE$)
                        && Plans.JOIN_SELECTION.canBroadcastBySize(plan, SQLConf.get()));
    }

    Optional<ScanSide> scan() {
        if (!looked) {
            scan = ScanSide.of(plan, range);
            blocks = scan.flatMap(ScanSide::sample).filter(packed -> !packed.isEmpty());
            looked = true;
        }
        return scan;
    }

    /** One sample of all the {@code sides}, if each has one. */
    static Optional<IntervalSample> sample(JoinSide... sides) {
        IntervalSample sample = new IntervalSample();
        for (JoinSide side : sides) {
            if (side.scan().isEmpty() || side.blocks.isEmpty()) {
                return Optional.empty();
            }
            side.blocks.get().forEach(sample::add);
        }
        return Optional.of(sample);
    }

    /** See {@link IntervalSample#rowsPerKey}. */
    double rowsPerKey() {
        return sample(this)
                .map(sample -> sample.rowsPerKey(
                        (double) scan.orElseThrow().statistics().rows()))
                .orElse(Double.POSITIVE_INFINITY);
    }

    /** What was learnt, for a decision. */
    String describe() {
        return name + ": " + scan().map(ScanSide::describe).orElse("no footers")
                + sample(this)
                        .flatMap(IntervalSample::widths)
                        .map(widths -> ", widths " + Numbers.brief(widths.median()) + " / "
                                + Numbers.brief(widths.p95()) + " / " + Numbers.brief(widths.p99())
                                + " (median / p95 / p99), CV " + Numbers.brief(widths.cv()))
                        .orElse("");
    }
}
