package dev.bedroll.spark.range.condition;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.optional;

import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.plan.Expressions;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.logical.Join;

/** A join's condition: the keys that must be equal, and the other conjuncts in the order in which they are tested. */
public record JoinCondition(
        Sides sides, List<Expression> leftKeys, List<Expression> rightKeys, List<Expression> conjuncts) {
    public static JoinCondition of(Join join) {
        var equi = ExtractEquiJoinKeys.unapply(join);
        var rest = equi.isDefined() ? equi.get()._4() : join.condition();
        return new JoinCondition(
                Sides.of(join),
                equi.isDefined() ? list(equi.get()._2()) : List.of(),
                equi.isDefined() ? list(equi.get()._3()) : List.of(),
                optional(rest).stream()
                        .flatMap(all -> Expressions.conjuncts(all).stream())
                        .filter(test -> !test.equals(Literal.TrueLiteral()))
                        .toList());
    }

    /** The parts of the condition that compare the two sides by their order. */
    public List<Expression> comparisons() {
        return conjuncts.stream()
                .flatMap(conjunct -> Trees.nodes(conjunct).stream())
                .filter(node -> Inequalities.isOrder(node) && !sides.isOneSided(node))
                .toList();
    }
}
