package dev.bedroll.spark.syntax;

import static dev.bedroll.spark.catalyst.Scala.seqOf;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnaryNode;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** An UNNEST whose columns are not yet known, as they depend on the types of its arguments. */
public final class UnresolvedUnnest extends LogicalPlan implements UnaryNode {
    private final Seq<Expression> arguments;
    private final UnnestClause clause;
    private final LogicalPlan child;

    public UnresolvedUnnest(Seq<Expression> arguments, UnnestClause clause, LogicalPlan child) {
        this.arguments = arguments;
        this.clause = clause;
        this.child = child;
    }

    Seq<Expression> arguments() {
        return arguments;
    }

    UnnestClause clause() {
        return clause;
    }

    @Override
    public LogicalPlan child() {
        return child;
    }

    @Override
    public Seq<LogicalPlan> children() {
        return seqOf(child);
    }

    @Override
    public LogicalPlan withNewChildInternal(LogicalPlan child) {
        return new UnresolvedUnnest(arguments, clause, child);
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return withNewChildInternal(children.head());
    }

    @Override
    public boolean resolved() {
        return false;
    }

    @Override
    public Seq<Attribute> output() {
        return seqOf();
    }

    @Override
    public int productArity() {
        return 3;
    }

    @Override
    public Object productElement(int index) {
        return List.of(arguments, clause, child).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof UnresolvedUnnest;
    }
}
