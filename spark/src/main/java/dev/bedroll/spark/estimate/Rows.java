package dev.bedroll.spark.estimate;

/**
 * How many rows a plan gives.
 *
 * @param grounded whether the count goes back to the real sizes of the sources
 * @param guesses how many operators on the way changed it by an unknown factor; a filter is then taken to keep all
 */
public record Rows(double count, boolean grounded, int guesses) {
    /** Any count will do, as only ratios to it mean something. */
    static final Rows UNKNOWN = new Rows(1e6, false, 1);

    static Rows exactly(double count) {
        return new Rows(count, true, 0);
    }

    public boolean known() {
        return grounded && guesses == 0;
    }

    Rows times(double factor) {
        return new Rows(count * factor, grounded, guesses);
    }

    public Rows guessed(double newCount) {
        return new Rows(newCount, grounded, guesses + 1);
    }

    /** The rows that an operator with these two inputs makes. */
    Rows with(Rows other, double newCount) {
        return new Rows(newCount, grounded && other.grounded, guesses + other.guesses);
    }
}
