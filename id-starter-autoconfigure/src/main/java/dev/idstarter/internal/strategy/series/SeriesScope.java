package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.SeriesFormat;
import dev.idstarter.internal.engine.rows.FarRowException;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.strategy.series.ScopeRows.FormatRow;
import dev.idstarter.internal.strategy.series.SeriesNumbers.Counter;
import java.time.LocalDate;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One scope and date of a series, and the steps from a call to its counter and format. It is immutable, and remembers
 * nothing of the store.
 *
 * @param formats null unless the tag has {@code scope-formats}
 * @param values empty until the scope is given
 * @param date null for today
 */
record SeriesScope(
        TagContext tag,
        SeriesNumbers numbers,
        @Nullable ScopeFormats formats,
        NewFormats newFormats,
        List<String> values,
        @Nullable LocalDate date) {

    SeriesScope with(List<String> otherValues, @Nullable LocalDate otherDate) {
        return new SeriesScope(tag, numbers, formats, newFormats, otherValues, otherDate);
    }

    boolean lacksValues() {
        return values.size() != tag.format().scope().size();
    }

    private void requireValues() {
        if (lacksValues()) {
            tag.format().requireScope(values);
        }
    }

    ScopeFormat present(boolean beforeWrite) {
        requireValues();
        return formats == null ? ScopeFormat.read(tag, FormatRow.EMPTY) : formats.present(values, beforeWrite);
    }

    ScopeHistory history(ScopeFormat present) {
        // After a move, the tag's counters have not numbered the periods of a former reset.
        List<IdFormat> former = formats != null
                ? formats.printed(present.row())
                : tag.format().former().stream()
                        .filter(format -> format.reset() == tag.format().reset())
                        .toList();
        return ScopeHistory.of(present, former, values);
    }

    /** The printer comes first, so that a scope or date which is refused uses no number. */
    private Counter counter(ScopeFormat format) {
        return counter(format, format.format().printer(date != null ? date : format.today(), values));
    }

    private Counter counter(ScopeFormat present, IdPrinter printer) {
        return new Counter(
                StoredScope.key(printer, tag.format().reset()),
                printer,
                () -> history(present).beside(printer));
    }

    Run take(int count) {
        if (formats != null) {
            requireValues();
            Run run = numbers.takeInFormat(formats.key(values), date, this::readyCounter, count);
            if (run != null) {
                return run;
            }
        }
        Counter counter = toPrint((format, next) -> {});
        return new Run(counter.printer(), numbers.take(counter, count), 1, count);
    }

    private @Nullable Counter readyCounter(FormatRow row) {
        ScopeFormat format = ScopeFormat.read(tag, row);
        try {
            return format.isPrinted() ? counter(format) : null;
        } catch (IllegalArgumentException refusedOnTheCallersThread) {
            return null;
        }
    }

    /**
     * The counter of the present format, once that may print.
     *
     * @param beforeEntry runs before a format is entered among the printed ones
     */
    private Counter toPrint(BiConsumer<ScopeFormat, Counter> beforeEntry) {
        ScopeFormat present = present(true);
        while (formats != null && !present.isPrinted()) {
            ScopeFormat format = present;
            Counter counter = counter(format);
            beforeEntry.accept(format, counter);
            if (format.chosen() != null) {
                ScopeHistory history = history(format);
                newFormats.raiseCounters(counter, day -> {
                    IdPrinter printer = history.printer(format.format(), day);
                    return printer == null ? null : counter(format, printer);
                });
            }
            present = formats.enter(values, format);
        }
        return counter(present);
    }

    /** The numbers up to this one count as printed in the present format, as by the tool that has issued them. */
    void continueAfter(long number) {
        Counter counter = toPrint((format, next) -> {
            requireRoom(next, number);
            if (format.chosen() != null) {
                // Before the data check, whose refusal of a far row asks for this very call.
                numbers.continueAfter(next, number);
            }
        });
        requireRoom(counter, number);
        numbers.continueAfter(counter, number);
    }

    private void requireRoom(Counter counter, long number) {
        long highest = tag.capacity().in(counter.format()).highest();
        if (number < 0 || number > highest) {
            throw new IllegalArgumentException("Tag " + quote(tag.name()) + " can't continue after " + grouped(number)
                    + ": its numbers are 1 to " + grouped(highest)
                    + ". Give the number alone, as parse(id).number() returns it.");
        }
    }

    long last() {
        ScopeFormat present = present(false);
        return last(present, counter(present));
    }

    private long last(ScopeFormat format, Counter counter) {
        long last = numbers.last(counter);
        return format.chosen() == null || format.isPrinted() ? last : newFormats.lastInRows(counter.printer(), last);
    }

    String peek() {
        ScopeFormat present = present(false);
        Counter counter = counter(present);
        long last = last(present, counter);
        if (last >= tag.capacity().in(counter.format()).highest()) {
            throw SeriesIssuer.exhausted(tag, counter, 1, last);
        }
        return counter.printer().toText(last + 1);
    }

    Audit audit() {
        ScopeFormat present = present(false);
        ScopeHistory history = history(present);
        Counter own = counter(present);
        LocalDate day = own.printer().day();
        long unused = tag.capacity().unused();
        return new Audit(history, day, unused, format -> {
            if (format.reset() == own.format().reset()) {
                return last(present, own);
            }
            IdPrinter printer = history.printer(format, day);
            return printer == null ? unused : numbers.last(counter(present, printer));
        });
    }

    String preview(@Nullable SeriesFormat format) {
        return firstId(requireFormats().check(values, compile(format), false));
    }

    /** It works on a stopped tag too, so that the scope can be mended in its own format. */
    void useFormat(@Nullable SeriesFormat format) {
        ScopeFormats all = requireFormats();
        ScopeFormat choice = all.check(values, compile(format), true);
        if (!tag.gate().permit().isShut()) {
            try {
                firstId(choice);
            } catch (FarRowException settledByContinueAfter) {
                // That call needs the format first, and no number is issued until it has been made.
            }
        }
        all.choose(values, choice);
    }

    private ScopeFormats requireFormats() {
        if (formats == null) {
            throw new IdGenerationException("Tag " + quote(tag.name()) + " has one format for all its scopes. Set "
                    + property(tag.name(), "scope-formats") + " to true.");
        }
        requireValues();
        return formats;
    }

    private ScopeFormat compile(@Nullable SeriesFormat format) {
        ScopeFormat choice = ScopeFormat.compile(tag, format);
        if (counter(choice).key().scope().length() > SeriesStore.LONGEST_SCOPE) {
            throw new IllegalArgumentException("This series has too long a name to begin its numbers again at other"
                    + " times. Keep the date fields of the format "
                    + quote(tag.format().written()) + ".");
        }
        return choice;
    }

    /** The next ID in a format that the scope is about to choose. Refuses one that has no room for it. */
    private String firstId(ScopeFormat choice) {
        Counter counter = counter(choice);
        long last = last(choice, counter);
        if (last >= choice.format().maxNumber()) {
            throw new IllegalArgumentException("The numbers go on after " + grouped(last)
                    + ", and the format has no room for the next one. Raise the width in {number:"
                    + choice.format().digits() + "}.");
        }
        return counter.printer().toText(last + 1);
    }
}
