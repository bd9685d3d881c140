package dev.bedroll.spark.interval;

import dev.bedroll.spark.catalyst.FileTasks;
import dev.bedroll.spark.catalyst.ResplitScanExec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/**
 * Narrows a scan's ranges to the row groups that are wanted.
 *
 * @param wanted for each file whose footer is known, whether the row group with a given midpoint is to be read
 */
record WithoutRowGroups(Map<String, NavigableMap<Long, Boolean>> wanted) implements ResplitScanExec.Splitter {
    static WithoutRowGroups of(List<BoxedScan.Group> all, Set<BoxedScan.Group> useless) {
        Map<String, NavigableMap<Long, Boolean>> wanted = new HashMap<>();
        for (BoxedScan.Group group : all) {
            wanted.computeIfAbsent(group.file(), file -> new TreeMap<>())
                    .merge(group.midpoint(), !useless.contains(group), Boolean::logicalOr);
        }
        return new WithoutRowGroups(wanted);
    }

    @Override
    public List<List<PartitionedFile>> resplit(List<List<PartitionedFile>> tasks) {
        return tasks.stream()
                .map(task ->
                        task.stream().flatMap(range -> narrow(range).stream()).toList())
                .filter(task -> !task.isEmpty())
                .toList();
    }

    /** One range for each run of wanted row groups. */
    private List<PartitionedFile> narrow(PartitionedFile range) {
        NavigableMap<Long, Boolean> groups = wanted.get(range.urlEncodedPath());
        if (groups == null) {
            return List.of(range);
        }
        List<PartitionedFile> runs = new ArrayList<>();
        long end = range.start() + range.length();
        long runStart = -1;
        for (Map.Entry<Long, Boolean> group : groups.subMap(range.start(), end).entrySet()) {
            if (group.getValue() && runStart < 0) {
                runStart = group.getKey();
            } else if (!group.getValue() && runStart >= 0) {
                runs.add(FileTasks.range(range, runStart, group.getKey()));
                runStart = -1;
            }
        }
        if (runStart >= 0) {
            runs.add(FileTasks.range(range, runStart, end));
        }
        return runs;
    }

    @Override
    public String toString() {
        return "without "
                + wanted.values().stream()
                        .flatMap(groups -> groups.values().stream())
                        .filter(kept -> !kept)
                        .count() + " row groups";
    }
}
