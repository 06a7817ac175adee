package dev.idstarter;

import java.util.List;

/**
 * What {@link IdSeries#audit} has found in the IDs of one scope and period.
 *
 * @param missing the numbers that were issued and that no ID has, in rising order
 * @param repeated the IDs whose number an earlier ID has too; the first 10,000
 * @param foreign the IDs that this scope and period has not issued: those of another scope or period, those above the last
 *     number, and other text; the first 10,000
 */
public record SeriesAudit(List<Range> missing, List<String> repeated, List<String> foreign) {

    /** The numbers from {@code first} to {@code last}, both included. */
    public record Range(long first, long last) {

        /** As {@code 7} or {@code 7-9}. */
        @Override
        public String toString() {
            return first == last ? String.valueOf(first) : first + "-" + last;
        }
    }

    /** Copies the lists. */
    public SeriesAudit {
        missing = List.copyOf(missing);
        repeated = List.copyOf(repeated);
        foreign = List.copyOf(foreign);
    }

    /** True if the IDs are exactly those that were issued, each once. */
    public boolean isClean() {
        return missing.isEmpty() && repeated.isEmpty() && foreign.isEmpty();
    }
}
