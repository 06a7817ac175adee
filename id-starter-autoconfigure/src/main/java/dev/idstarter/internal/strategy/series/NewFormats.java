package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.rows.ApplicationRows;
import dev.idstarter.internal.engine.rows.RowSearch;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.strategy.series.ScopeRows.CounterRow;
import dev.idstarter.internal.strategy.series.SeriesNumbers.Counter;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The data check for a format that a scope is about to print for the first time. The application may have rows in it, as
 * from another tool, and the counters that exist already have not been compared with those. It runs on the caller's thread.
 */
record NewFormats(TagContext tag, ApplicationRows rows, SeriesNumbers numbers) {

    private static final int PAGE = 1000;

    /** The number of the last row that follows {@code last} in the printer's format, scope and period; else {@code last}. */
    long lastInRows(IdPrinter printer, long last) {
        long ceiling = tag.capacity().ceiling().highest();
        RowSearch.Found found =
                rows.above(last, List.of(printer), ceiling, tag.executor().timeout());
        if (found.far() != null) {
            tag.executor()
                    .notices()
                    .warn("Tag " + quote(tag.name()) + " has a new format"
                            + StoredScope.key(printer, printer.format().reset()).inWords() + ", and " + found.far()
                            + " lies far above that counter. If that row is a document of this series, call continueAfter("
                            + found.far().number() + ") for that scope and date.");
        }
        return found.highest() == null
                ? last
                : Math.min(ceiling, found.highest().number());
    }

    /**
     * Raises each counter that the format will number from above its rows, since a document may be dated in any period.
     *
     * @param next the counter that the caller needs. It is checked even if no row shows, since another caller may be creating it
     * @param on that counter's like for another day; null if the format can't print the day
     */
    void raiseCounters(Counter next, Function<LocalDate, @Nullable Counter> on) {
        if (rows.isEmpty()) {
            return;
        }
        boolean listed = false;
        List<CounterRow> page = List.of();
        do {
            page = numbers.counters(
                    next.key(), List.of(next.key().scope()), page.isEmpty() ? null : page.get(PAGE - 1), PAGE);
            for (CounterRow row : page) {
                boolean isNext = row.period().equals(next.key().period());
                Counter counter = isNext ? next : on.apply(row.period());
                // The fiscal years from different months have one spelling.
                if (counter != null && counter.key().period().equals(row.period())) {
                    raise(counter, row.last());
                }
                listed |= isNext;
            }
        } while (page.size() == PAGE);
        if (!listed) {
            raise(next, tag.capacity().unused());
        }
    }

    private void raise(Counter counter, long last) {
        long inRows = lastInRows(counter.printer(), last);
        if (inRows > last) {
            // Raising a counter that has given out nothing takes the place of the check at its creation.
            numbers.raise(
                    counter.key(), last > tag.capacity().unused() ? inRows : Math.max(inRows, numbers.last(counter)));
        }
    }
}
