package dev.bedroll.core.prune;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes a need as a path. */
final class NeedText {
    private static final int MAX_LISTED = 25;

    private NeedText() {}

    static String path(String name, Need need) {
        if (need instanceof Need.Elements elements) {
            return name + "." + path("*", elements.each());
        }
        if (need instanceof Need.Fields some) {
            List<String> listed = some.fields().stream()
                    .limit(MAX_LISTED)
                    .map(field -> path(field.name(), field.need()))
                    .collect(Collectors.toCollection(ArrayList::new));
            if (some.fields().size() > MAX_LISTED) {
                listed.add("and " + (some.fields().size() - MAX_LISTED) + " more");
            }
            return branch(name, listed);
        }
        if (need instanceof Need.Entries entries) {
            List<String> listed = new ArrayList<>();
            if (!entries.eachKey().equals(Need.SHAPE)) {
                listed.add(path("key", entries.eachKey()));
            }
            if (!entries.eachValue().equals(Need.SHAPE)) {
                listed.add(path("value", entries.eachValue()));
            }
            return branch(name, listed);
        }
        return need.equals(Need.ALL) ? name : branch(name, List.of());
    }

    private static String branch(String name, List<String> parts) {
        return switch (parts.size()) {
            case 0 -> name + "(shape)";
            case 1 -> name + "." + parts.get(0);
            default -> name + ".[" + String.join(",", parts) + "]";
        };
    }
}
