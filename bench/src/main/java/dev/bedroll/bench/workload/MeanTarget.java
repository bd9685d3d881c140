package dev.bedroll.bench.workload;

import dev.bedroll.cli.measure.Cost;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** A target for the geometric mean over all the cases of a suite. */
public record MeanTarget(Target target, List<Case> cases) {
    static MeanTarget parse(List<Directive> group, List<Case> cases) {
        if (group.size() > 1 || cases.isEmpty()) {
            throw group.get(group.size() - 1).unexpected();
        }
        return new MeanTarget(Target.parse(group.get(0)), cases);
    }

    public String suite() {
        return cases.get(0).suite();
    }

    /** Empty unless every case was measured. */
    public OptionalDouble reached(Map<Case, Map<Variant, Cost>> costs) {
        double logarithms = 0;
        for (Case benchCase : cases) {
            OptionalDouble reached = target.reached(costs.getOrDefault(benchCase, Map.of()));
            if (reached.isEmpty()) {
                return reached;
            }
            logarithms += Math.log(reached.getAsDouble());
        }
        return OptionalDouble.of(Math.exp(logarithms / cases.size()));
    }
}
