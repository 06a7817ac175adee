package dev.idstarter.internal.engine.record;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.StoreUnavailableException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The one compare-and-set loop on a state record. Runs on store threads. */
public final class Records {

    /** How often a conditional write is tried in a row. One that the store always declines must not keep a thread. */
    public static final int MOST_TRIES = 10;

    /** As {@link RecordStore#replace}. It may create counters in the same atomic step. */
    public interface Write {
        boolean replace(@Nullable TagRecord expected, TagRecord next);
    }

    /**
     * One try at changing a record.
     *
     * @param after null to write nothing
     * @param result what the update returns if this try succeeds
     */
    public record Edit<T>(
            @Nullable TagRecord before, @Nullable TagRecord after, Write write, T result) {}

    private Records() {}

    /**
     * Applies a change to the record as the primary has it, again if another node writes first.
     *
     * @param change is given null for no record, and returns null to write nothing
     * @return the last result of the change
     */
    public static Optional<TagRecord> update(
            RecordStore records, String tag, UnaryOperator<@Nullable TagRecord> change) {
        return update(tag, tries -> {
            TagRecord found = records.record(tag);
            TagRecord next = change.apply(found);
            return new Edit<>(
                    found, Objects.equals(found, next) ? null : next, records::replace, Optional.ofNullable(next));
        });
    }

    /** The same for a change that reads the record itself, or writes counters with it. It is told the count of tries. */
    public static <T> T update(String tag, IntFunction<Edit<T>> change) {
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            Edit<T> edit = change.apply(tries);
            TagRecord after = edit.after();
            if (after == null || edit.write().replace(edit.before(), after)) {
                return edit.result();
            }
        }
        throw declined(tag);
    }

    /** What to throw after {@link #MOST_TRIES}. */
    public static StoreUnavailableException declined(String tag) {
        return new StoreUnavailableException("The store has declined " + MOST_TRIES + " writes in a row for tag "
                + quote(tag) + ". If that lasts, look for a trigger or a hand edit on its counter or state record.");
    }
}
