package dev.idstarter.internal.engine.guard;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.Reading;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What this node has seen of one open tag's counters, and what counts as a rewind of them. The {@link Guard} decides
 * what follows from that.
 *
 * @param <C> the counters, as the store reads them
 */
public interface Watch<C> {

    /**
     * What this node had seen before it asked the store. Later knowledge would turn a slow reply into a false alarm.
     *
     * @param keys the counters to read
     * @param lossIn finds what is missing or lower in a reading. It throws {@link SetupException} for counters that an
     *     operator has to mend
     * @param <C> as above
     */
    record Baseline<C>(List<CounterKey> keys, Function<Reading<C>, Optional<Loss>> lossIn) {}

    /**
     * Notes what the next reading is compared with.
     *
     * @param wanted the counter that a reservation is about to use; null for those that the node has in use
     */
    Baseline<C> baseline(TagRecord known, @Nullable CounterKey wanted);

    /** Takes note of counters that have passed a check. */
    void accept(C counters);

    /** The mark for a loss that names no counter, such as that of the record, given the counters that are left. */
    StopMark lowestStopMark(C counters);

    /** The highest number that this node has seen, by period. */
    Map<LocalDate, Long> highestSeen();
}
