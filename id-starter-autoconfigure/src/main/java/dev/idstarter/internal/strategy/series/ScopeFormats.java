package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.FormatHistory;
import dev.idstarter.internal.engine.record.FormatRule;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.ChosenTemplate;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.strategy.series.ScopeRows.FormatRow;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The formats of the scopes of one tag. It remembers none, so each call reads the scope's row. Callers' threads call it.
 *
 * <p>Invariant: a format, the tag's own included, prints for a scope only once it is among the printed ones of that scope's
 * row. It is entered there under the row's lock, while it is still the scope's format, and is never taken out. A choice is
 * held against all the printed ones under the same lock. So no two printed formats can give one ID for two numbers, and a
 * caller that has read the row just before a change may go on in the former format without a lock. Nodes without
 * {@code scope-formats} enter nothing, so the formats that such nodes have had count as printed by every scope.
 *
 * @param known the tag's record, as this node has last seen it
 * @param claim returns the tag's record once that keeps out nodes without {@code scope-formats}
 */
record ScopeFormats(TagContext tag, ScopeRows rows, Supplier<TagRecord> known, Supplier<TagRecord> claim) {

    /** Every number reads them all. */
    private static final int MOST_PRINTED = 100;

    CounterKey key(List<String> values) {
        return new CounterKey(tag.name(), Reset.NEVER, LocalDate.EPOCH, StoredScope.of(values));
    }

    ScopeFormat present(List<String> values, boolean beforeWrite) {
        return ScopeFormat.read(tag, rows.format(key(values), beforeWrite));
    }

    /** Enters a format among the printed ones, unless the scope has changed to another meanwhile. Returns the scope's format. */
    ScopeFormat enter(List<String> values, ScopeFormat format) {
        CounterKey key = key(values);
        boolean needsRow = format.row().equals(FormatRow.EMPTY) && hasCountersThatNeedARow(key);
        FormatRow row = rows.changeFormat(
                key,
                locked -> locked.chosen().equals(format.row().chosen()) && !(needsRow && locked.equals(FormatRow.EMPTY))
                        ? locked.withPrinted(format.line())
                        : locked);
        if (needsRow && row.equals(FormatRow.EMPTY)) {
            throw new IdGenerationException("Tag " + quote(tag.name()) + " has counters" + key.inWords()
                    + ", but the row with their format is missing, so IDs could repeat."
                    + " Restore that row, or call useFormat in that scope.");
        }
        return ScopeFormat.read(tag, row);
    }

    /**
     * A scope's row is written before its first counter. So if this is asked first, and the row is then found empty under
     * its lock, the row was lost. Only a node without {@code scope-formats} makes counters without a row.
     */
    private boolean hasCountersThatNeedARow(CounterKey key) {
        List<String> spellings = new ArrayList<>(StoredScope.withEndings(key.scope()));
        if (FormatHistory.ofEveryScope(known.get()).formats().isEmpty()) {
            spellings.add(key.scope());
        }
        return !rows.counters(key, spellings, null, 1).isEmpty();
    }

    /** Every format in which the scope may have IDs, the latest first. */
    List<IdFormat> printed(FormatRow row) {
        List<IdFormat> formats = new ArrayList<>();
        history(row, known.get())
                .formats()
                .keySet()
                .forEach(format -> formats.add(0, ChosenTemplate.read(tag.name(), format)));
        return formats;
    }

    private FormatHistory history(FormatRow row, TagRecord record) {
        return FormatHistory.ofEveryScope(record).and(FormatHistory.ofLines(tag.name(), row.printed()), true);
    }

    /**
     * Throws {@link IllegalArgumentException} unless the scope may choose the format. Writes nothing.
     *
     * @return the choice, with what the scope has printed
     */
    ScopeFormat check(List<String> values, ScopeFormat choice, boolean beforeWrite) {
        CounterKey key = key(values);
        FormatRow row = rows.format(key, beforeWrite);
        // A row that was lost may have had any of the tag's formats.
        ScopeFormat checked = choice.after(
                row.equals(FormatRow.EMPTY) && hasCountersThatNeedARow(key)
                        ? FormatHistory.of(known.get()).formats().keySet().stream()
                                .map(FormatHistory::line)
                                .toList()
                        : row.printed());
        requireMayFollow(values, checked, known.get());
        return checked;
    }

    /** Makes the result of {@link #check} the scope's format. */
    void choose(List<String> values, ScopeFormat checked) {
        TagRecord seen = known.get();
        TagRecord record = seen.hasScopeFormats() ? seen : claim.get();
        Function<FormatRow, ScopeFormat> choiceIn =
                row -> row.equals(FormatRow.EMPTY) ? checked : checked.after(row.printed());
        // The change may run on a store thread, so a refusal is thrown afterwards, from the row that it has left as it
        // was.
        FormatRow stored = rows.changeFormat(key(values), locked -> {
            ScopeFormat choice = choiceIn.apply(locked);
            return refusal(values, choice, record) == null ? choice.row() : locked;
        });
        requireMayFollow(values, choiceIn.apply(stored), record);
    }

    private void requireMayFollow(List<String> values, ScopeFormat choice, TagRecord record) {
        String refusal = refusal(values, choice, record);
        if (refusal != null) {
            throw new IllegalArgumentException(refusal);
        }
    }

    private @Nullable String refusal(List<String> values, ScopeFormat choice, TagRecord record) {
        if (!choice.isPrinted() && choice.row().printed().size() >= MOST_PRINTED) {
            return "Numbers have been issued in " + MOST_PRINTED
                    + " formats already, which is the most. Choose one of those again.";
        }
        IdFormat format = choice.format();
        return new FormatRule(format, true)
                .collisionIn(history(choice.row(), record), values)
                .map(former -> "The format " + quote(choice.described().template())
                        + " could repeat a number of the earlier format " + quote(former.written())
                        + ": both can give an ID like "
                        + quote(Objects.requireNonNull(format.sharedId(former, choice.today(), values))) + "."
                        + (former.reset() == format.reset() ? "" : " The two count in different periods.")
                        + " Begin the new format with other text, such as another letter.")
                .orElse(null);
    }
}
