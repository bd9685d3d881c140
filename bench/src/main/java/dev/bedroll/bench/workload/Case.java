package dev.bedroll.bench.workload;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;

/**
 * One question, the queries that answer it, and what Bedroll must reach.
 *
 * @param settings for the Spark variants
 * @param queries where a variant has several, the fastest counts
 */
public record Case(String suite, String name, Map<String, String> settings, List<Query> queries, List<Target> targets) {
    static Case parse(String suite, List<Directive> directives) {
        Directive opener = directives.get(0);
        List<Directive> heading = new ArrayList<>(List.of(opener));
        Map<String, String> settings = new LinkedHashMap<>();
        List<Target> targets = new ArrayList<>();
        List<Query> rewrites = new ArrayList<>();
        boolean stockFinishes = true;
        for (Directive directive : directives.subList(1, directives.size())) {
            switch (directive.keyword()) {
                case "hand" -> rewrites.add(new Query(Variant.HAND, Directive.onlyBody(List.of(directive))));
                case "duck" -> rewrites.add(new Query(Variant.DUCK, Directive.onlyBody(List.of(directive))));
                case "want" -> targets.add(Target.parse(directive));
                case "set" -> {
                    Matcher setting = directive.match("([^=]+)=(.*)", "set KEY=VALUE");
                    settings.put(setting.group(1), setting.group(2));
                }
                case "stock" -> {
                    directive.match("too slow", "stock too slow");
                    stockFinishes = false;
                }
                default -> throw directive.unexpected();
            }
            if (rewrites.isEmpty()) {
                heading.add(directive);
            } else if (!Set.of("hand", "duck").contains(directive.keyword())) {
                throw directive.unexpected();
            }
        }

        String sql = Directive.onlyBody(heading);
        List<Query> queries = new ArrayList<>(List.of(new Query(Variant.BEDROLL, sql)));
        if (stockFinishes) {
            queries.add(new Query(Variant.STOCK, sql));
        }
        queries.addAll(rewrites);
        for (Target target : targets) {
            Variant needed = target.peer().orElse(Variant.BEDROLL);
            if (queries.stream().noneMatch(query -> query.variant() == needed)) {
                throw opener.error("wants " + target + " but runs no " + needed + " query");
            }
        }
        return new Case(suite, opener.match("\\S+", "case NAME").group(), settings, queries, targets);
    }
}
