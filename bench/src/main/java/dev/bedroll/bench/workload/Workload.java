package dev.bedroll.bench.workload;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A workload folder: {@code tables.sql}, and in {@code suites} a file of cases for each suite.
 */
public record Workload(Tables tables, List<Case> cases, List<MeanTarget> means) {
    private static final String EXTENSION = ".sql";

    public static Workload read(Path folder) throws IOException {
        List<Case> cases = new ArrayList<>();
        List<MeanTarget> means = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder.resolve("suites"))) {
            for (Path file : files.sorted().toList()) {
                String name = file.getFileName().toString();
                if (name.endsWith(EXTENSION)) {
                    String suite = name.substring(0, name.length() - EXTENSION.length());
                    List<List<Directive>> groups = Directive.readGroups(file, Set.of("case", "mean"));
                    List<Case> own = openedBy("case", groups)
                            .map(group -> Case.parse(suite, group))
                            .toList();
                    cases.addAll(own);
                    openedBy("mean", groups).forEach(group -> means.add(MeanTarget.parse(group, own)));
                }
            }
        }
        return new Workload(Tables.read(folder.resolve("tables.sql")), cases, means);
    }

    private static Stream<List<Directive>> openedBy(String keyword, List<List<Directive>> groups) {
        return groups.stream().filter(group -> group.get(0).keyword().equals(keyword));
    }

    /** The cases with this name, or in the suite of this name. */
    public List<Case> named(String name) {
        return cases.stream()
                .filter(benchCase ->
                        benchCase.name().equals(name) || benchCase.suite().equals(name))
                .toList();
    }

    /** A line for each suite, with its cases. */
    public String outline() {
        return cases.stream()
                .collect(Collectors.groupingBy(Case::suite, TreeMap::new, Collectors.mapping(Case::name, joining(" "))))
                .entrySet()
                .stream()
                .map(suite -> suite.getKey() + ": " + suite.getValue())
                .collect(joining("\n"));
    }
}
