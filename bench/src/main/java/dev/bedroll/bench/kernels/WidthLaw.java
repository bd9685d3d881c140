package dev.bedroll.bench.kernels;

import dev.bedroll.bench.engine.DuckDb;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;

/** A distribution of interval widths. */
record WidthLaw(String name, ToDoubleFunction<Random> draw) {
    static final List<WidthLaw> SYNTHETIC = List.of(
            new WidthLaw("fixed", random -> 300),
            new WidthLaw("uniform", random -> 1 + random.nextInt(600)),
            new WidthLaw("log-normal 1", random -> 200 * Math.exp(random.nextGaussian())),
            new WidthLaw("log-normal 2", random -> 50 * Math.exp(2 * random.nextGaussian())),
            new WidthLaw("Pareto 1.5", random -> 100 / Math.pow(1 - random.nextDouble(), 1 / 1.5)),
            new WidthLaw("Pareto 0.8", random -> Math.min(5e7, 50 / Math.pow(1 - random.nextDouble(), 1 / 0.8))),
            new WidthLaw("bimodal", random -> random.nextInt(10) == 0 ? 30_000 : 100));

    /** The widths in a folder of Parquet files whose second and third columns are start and end. */
    static WidthLaw of(Path folder) {
        try (DuckDb duck = new DuckDb(1)) {
            duck.createView("intervals", folder);
            double[] widths = duck.query("SELECT #3 - #2 FROM intervals").stream()
                    .mapToDouble(row -> ((Number) row[0]).doubleValue())
                    .toArray();
            return new WidthLaw(folder.getFileName().toString(), random -> widths[random.nextInt(widths.length)]);
        }
    }
}
