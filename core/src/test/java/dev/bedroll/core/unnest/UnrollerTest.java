package dev.bedroll.core.unnest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class UnrollerTest {
    @Test
    void padsTheShorterCollectionAndAnEmptyOuterParent() {
        Unroller unroller = new Unroller(2, 10, true);
        unroller.append(4, new int[] {10, 20}, new int[] {3, 1}, 0, 3);
        unroller.append(7, new int[] {13, 21}, new int[] {0, 0}, 0, 1);

        assertThat(rows(unroller)).containsExactly("4 10 20 0", "4 11 -1 1", "4 12 -1 2", "7 -1 -1 -1");
        assertThat(unroller.runEnds()).startsWith(3, 4);
    }

    @Property(seed = "1", tries = 200)
    void givesTheSameRowsWhateverTheBatchSize(
            @ForAll @IntRange(min = 1, max = 3000) int maxRows,
            @ForAll @IntRange(max = 5000) int first,
            @ForAll @IntRange(max = 5000) int second) {
        int count = Math.max(first, second);
        Unroller unroller = new Unroller(2, maxRows, true);
        List<String> rows = new ArrayList<>();
        for (int from = 0; from < count; unroller.clear()) {
            from = unroller.append(9, new int[] {100, 0}, new int[] {first, second}, from, count);
            assertThat(unroller.isFull() || from == count).isTrue();
            assertThat(unroller.size()).isBetween(1, maxRows);
            rows.addAll(rows(unroller));
        }

        assertThat(rows)
                .isEqualTo(IntStream.range(0, count)
                        .mapToObj(i -> "9 " + (i < first ? 100 + i : -1) + " " + (i < second ? i : -1) + " " + i)
                        .toList());
    }

    private static List<String> rows(Unroller unroller) {
        return IntStream.range(0, unroller.size())
                .mapToObj(i -> unroller.parents()[i] + " " + unroller.elements(0)[i] + " " + unroller.elements(1)[i]
                        + " " + unroller.ordinals()[i])
                .toList();
    }
}
