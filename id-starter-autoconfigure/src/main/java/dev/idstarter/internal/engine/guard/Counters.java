package dev.idstarter.internal.engine.guard;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.CounterStore;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdFormat;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One tag's counters as its strategy keeps them, and what this node has seen of them. The {@link Guard} decides what
 * follows from that. Methods that touch the store run on a store thread and are safe to repeat.
 *
 * @param <C> the counters, as the store reads them
 */
public interface Counters<C> {

    /**
     * What entering the tag would write.
     *
     * @param own this node's settings, as they are compared with the record
     * @param record the record as this node would leave it
     * @param write replaces its first argument, if that is still the record, by its second, creates the counters that
     *     go with that, and says whether it did
     */
    record Plan(
            IdFormat format,
            RecordedSettings own,
            TagRecord record,
            BiPredicate<@Nullable TagRecord, TagRecord> write) {}

    /**
     * What this node had seen before it asked the store. Later knowledge would turn a slow reply into a false alarm.
     *
     * @param <C> as above
     */
    interface Baseline<C> {

        List<CounterKey> keys();

        /**
         * What is missing or lower in this reading; null if nothing is.
         *
         * @throws SetupException for counters that an operator has to mend
         */
        @Nullable
        Loss lossIn(Reading<C> reading);

        /** The least mark for a record that is lost. */
        StopMark lowestStopMark(C counters);

        /** Takes note of counters that have passed. */
        void accept(C counters);
    }

    CounterStore<C> store();

    /** The counters to read for {@link #plan}. */
    List<CounterKey> keys(LocalDate period);

    /**
     * Checks the settings against what is stored, without writing.
     *
     * @param period the period to begin in; null to open none yet
     */
    Plan plan(Reading<C> found, @Nullable LocalDate period);

    /** Makes the tag's generator, which is idle until it is started. */
    Issuer open(TagContext tag, Guard<C> guard, C found);

    /** For a tag that is open. */
    Baseline<C> baseline(TagRecord known);

    /** The highest number that this node has seen, by period. */
    Map<LocalDate, Long> highestSeen();

    /**
     * The highest number that the primary has given out, by period. Periods before the first are not known any more,
     * and one whose counter is lost is left out.
     *
     * @param seal whether to make sure that no reservation which is under way can still commit, once the record admits
     *     none
     */
    SortedMap<LocalDate, Long> highestStored(TagRecord record, boolean seal);

    /** Lets the next number of that day's period lie above {@code number}, and creates the counters that it lacks. */
    void raise(LocalDate day, long number);

    /** Whether {@link #raise} reaches all that may have to be mended. */
    default boolean canBeRaised() {
        return true;
    }

    /** Why no other tag can continue the one with this record, to follow "but"; null if one can. */
    default @Nullable String whyNotContinued(TagRecord record) {
        return null;
    }

    /** The commands that raise a stopped tag's counter to N and clear its mark. Does no I/O. */
    String resumeSteps(StopMark mark);
}
