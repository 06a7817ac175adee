package dev.idstarter.internal.strategy.series;

import dev.idstarter.internal.engine.record.CounterKey;
import java.time.LocalDate;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The scopes' formats and the list of their counters, in the place where one series has its rows. */
public interface ScopeRows {

    /**
     * One scope's row of formats, as text that only {@link ScopeFormat} reads.
     *
     * @param chosen empty for the tag's format
     * @param maxNumber the highest number that the chosen format has room for; 0 for the tag's format
     * @param printed a line for each format in which the scope has had numbers, the oldest first
     */
    record FormatRow(String chosen, long maxNumber, List<String> printed) {

        /** Also in place of a row that is missing. */
        public static final FormatRow EMPTY = new FormatRow("", 0, List.of());

        FormatRow withPrinted(String line) {
            return printed.contains(line)
                    ? this
                    : new FormatRow(
                            chosen,
                            maxNumber,
                            Stream.concat(printed.stream(), Stream.of(line)).toList());
        }
    }

    /** A counter's row. */
    record CounterRow(String scope, LocalDate period, long last) {}

    /**
     * Leaves no lock, so the row may be out of date. The key's period means nothing here or in {@link #changeFormat}.
     *
     * @param beforeWrite whether the caller goes on to write, and so must have the transaction that a write needs
     */
    FormatRow format(CounterKey scope, boolean beforeWrite);

    /** Creates the row if need be, locks it, and stores and returns what the function makes of its latest content. */
    FormatRow changeFormat(CounterKey scope, UnaryOperator<FormatRow> change);

    /**
     * The counters of the key's tag, by scope and then by period, without the marker. Takes no lock.
     *
     * @param scopes the spellings to look for; empty for all
     * @param after the last row of the page before
     */
    List<CounterRow> counters(CounterKey tag, List<String> scopes, @Nullable CounterRow after, int most);
}
