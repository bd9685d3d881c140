package dev.bedroll;

import dev.bedroll.spark.catalyst.GuardVectorNulls;
import dev.bedroll.spark.catalyst.Landmark;
import dev.bedroll.spark.catalyst.LinkCachesToRelations;
import dev.bedroll.spark.catalyst.Repartitions;
import dev.bedroll.spark.catalyst.Rules;
import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.config.SparkRelease;
import dev.bedroll.spark.interval.DecodeKeysOnce;
import dev.bedroll.spark.interval.KeepDynamicPruning;
import dev.bedroll.spark.interval.PlanIntervalJoin;
import dev.bedroll.spark.interval.SkipRowGroups;
import dev.bedroll.spark.prune.NarrowOnVectors;
import dev.bedroll.spark.prune.PruneNestedColumns;
import dev.bedroll.spark.pullup.MoveExchangeToCleft;
import dev.bedroll.spark.pullup.PullRowLocalChainAboveExchange;
import dev.bedroll.spark.pullup.ReadForExpansion;
import dev.bedroll.spark.pullup.SplitSkewBeforeExpansion;
import dev.bedroll.spark.shuffle.KeepTaskCounts;
import dev.bedroll.spark.shuffle.SizeStages;
import dev.bedroll.spark.shuffle.SplitSkewAmongFewTasks;
import dev.bedroll.spark.shuffle.SplitSources;
import dev.bedroll.spark.syntax.ClaimUnnestAliases;
import dev.bedroll.spark.syntax.IntervalSyntax;
import dev.bedroll.spark.syntax.ResolveIntervalTests;
import dev.bedroll.spark.syntax.ResolveUnnest;
import dev.bedroll.spark.unnest.ReadByParent;
import dev.bedroll.spark.unnest.ReplaceGenerate;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.execution.SparkPlan;
import org.slf4j.LoggerFactory;
import scala.Function1;
import scala.runtime.BoxedUnit;

/**
 * Switches Bedroll on: {@code spark.sql.extensions=dev.bedroll.BedrollExtensions}. This is the one list of rules, in
 * the order in which they run, and the only class that is public API.
 */
public final class BedrollExtensions implements Function1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        SparkRelease.mismatch(org.apache.spark.package$.MODULE$.SPARK_VERSION())
                .ifPresentOrElse(LoggerFactory.getLogger(BedrollExtensions.class)::error, () -> inject(extensions));
        return BoxedUnit.UNIT;
    }

    private static void inject(SparkSessionExtensions extensions) {
        Settings.register();

        extensions.injectParser((session, parser) -> new IntervalSyntax(parser));
        extensions.injectHintResolutionRule(session -> Rules.of(new ClaimUnnestAliases()));
        extensions.injectResolutionRule(session -> Rules.of(new ResolveUnnest()));

        extensions.injectResolutionRule(session -> Rules.of(new ResolveIntervalTests()));
        extensions.injectPreCBORule(session -> Rules.of(new PruneNestedColumns()));
        extensions.injectPlanNormalizationRule(
                session -> Rules.installLast(session, Rules.of(new PullRowLocalChainAboveExchange())));
        extensions.injectPlanNormalizationRule(
                session -> Rules.installLast(session, Rules.of(new KeepDynamicPruning())));
        extensions.injectRuntimeOptimizerRule(session -> Rules.of(new PullRowLocalChainAboveExchange()));
        extensions.injectPlannerStrategy(session -> Repartitions.marker());
        extensions.injectPlannerStrategy(session -> Landmark.strategy());
        extensions.injectPlannerStrategy(session -> new PlanIntervalJoin());

        // Adaptive execution prepares a whole plan. Other plans meet only the columnar hook, which it calls for each
        // stage.
        List<UnaryOperator<SparkPlan>> onWholePlans = List.of(
                new MoveExchangeToCleft(),
                new SkipRowGroups(),
                new SplitSources(),
                new SizeStages(),
                new SplitSkewBeforeExpansion(),
                new SplitSkewAmongFewTasks(),
                new NarrowOnVectors(),
                new ReplaceGenerate());
        onWholePlans.forEach(rule -> extensions.injectQueryStagePrepRule(session -> Rules.of(rule)));
        extensions.injectQueryStagePrepRule(session -> Rules.of(new LinkCachesToRelations()));
        extensions.injectQueryStagePrepRule(session -> Rules.markPrepared());
        extensions.injectQueryStageOptimizerRule(session -> Rules.onShuffleReads(new ReadForExpansion()));
        extensions.injectQueryStageOptimizerRule(session -> Rules.onShuffleReads(new KeepTaskCounts()));
        extensions.injectColumnar(session -> Rules.aroundTransitions(
                onWholePlans, List.of(new ReadByParent(), new DecodeKeysOnce(), new GuardVectorNulls())));
    }
}
