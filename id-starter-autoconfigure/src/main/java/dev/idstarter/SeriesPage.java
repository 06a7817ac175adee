package dev.idstarter;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of {@link IdSeries#counters}.
 *
 * @param next what to pass as {@code after} for the next page; null on the last page. It needs no escaping in a URL
 */
public record SeriesPage(List<Counter> counters, @Nullable String next) {

    /**
     * The counter of one scope and period.
     *
     * @param scope one value for each name in the tag's {@code scope}
     * @param reset how long the period is: {@code never}, {@code yearly}, {@code monthly} or {@code daily}
     * @param period the period's first day; 1 January 1970 for a counter that never resets
     * @param last the number after which the next one comes
     */
    public record Counter(List<String> scope, String reset, LocalDate period, long last) {

        /** Copies the list. */
        public Counter {
            scope = List.copyOf(scope);
        }
    }

    /** Copies the list. */
    public SeriesPage {
        counters = List.copyOf(counters);
    }
}
