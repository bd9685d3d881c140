package dev.bedroll.spark.interval;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;
import static java.util.stream.Collectors.joining;

import dev.bedroll.spark.catalyst.Expressions;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.collection.immutable.Seq;

/**
 * One side's part in a join condition: the keys that must equal the other side's, and the range that must overlap it.
 *
 * @param open whether the other side's start must be strictly before this side's end
 */
record Range(List<Expression> keys, Expression start, Expression end, boolean open) implements Serializable {
    /** The keys, then start and end: the form in which an operator holds a range, so that Spark's rules can see it. */
    Seq<Expression> expressions() {
        return seq(Stream.concat(keys.stream(), Stream.of(start, end)).toList());
    }

    static Range of(Seq<Expression> expressions, boolean open) {
        List<Expression> all = list(expressions);
        int keys = all.size() - 2;
        return new Range(List.copyOf(all.subList(0, keys)), all.get(keys), all.get(keys + 1), open);
    }

    Range bind(Seq<Attribute> input) {
        return of(Expressions.bindAll(expressions(), input), open);
    }

    @Override
    public String toString() {
        String prefix = keys.stream().map(key -> Expressions.text(key) + ", ").collect(joining());
        return prefix + "[" + Expressions.text(start) + ", " + Expressions.text(end) + (open ? ")" : "]");
    }
}
