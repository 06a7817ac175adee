package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.guard.Attempt;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Step;
import dev.idstarter.internal.engine.guard.Step.Terms;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.strategy.series.ScopeRows.FormatRow;
import dev.idstarter.internal.strategy.series.SeriesNumbers.Counter;
import dev.idstarter.internal.strategy.series.SeriesStore.CounterChange;
import java.time.LocalDate;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes the counters of a series that is not gapless. Runs on store threads.
 *
 * <p>Invariant: numbers are computed from the row as it stands under its lock, and leave only after the commit. The row
 * must be no lower than this node had seen before it asked, and is created only after a check has found it never used.
 */
record SeriesReserver(
        SeriesCounters counters, SeriesWatch watch, Guard<Map<CounterKey, Long>> guard, NewCounters newCounters) {

    /**
     * The value of a counter if its row has to be created.
     *
     * @param generation of the record that was known before the value was chosen. A restore since then calls for a skip
     */
    record Beginning(long after, long generation) {}

    /** Asks the application's rows, so it runs on the caller's thread. */
    Beginning beginning(Counter counter) {
        long generation = guard.known().generation();
        return new Beginning(newCounters.lastBefore(counter), generation);
    }

    /**
     * Commits as many numbers as there is room for, from {@code least} to {@code most}.
     *
     * @param beginning if that is needed, and is null or outdated, the result has {@link SeriesStore#NONE}
     */
    CounterChange reserve(Counter counter, int least, int most, @Nullable Beginning beginning) {
        CounterKey asked = counter.key();
        return guard.reserve(stored(asked), new Step<Map<CounterKey, Long>, CounterChange>() {
            @Override
            public Attempt<CounterChange> attempt(Terms<Map<CounterKey, Long>> terms) {
                return change(
                        counters.key(terms.record(), asked.period(), asked.scope()),
                        counter.format(),
                        least,
                        most,
                        beginning != null
                                        && beginning.generation()
                                                == terms.record().generation()
                                ? beginning.after()
                                : null,
                        terms);
            }

            @Override
            public CounterChange whenFull(long last) {
                throw SeriesIssuer.exhausted(guard.tag(), counter, least, last);
            }

            @Override
            public CounterChange whenPassed(LocalDate later) {
                throw unknownPeriod(asked);
            }
        });
    }

    private Attempt<CounterChange> change(
            CounterKey key,
            IdFormat format,
            int least,
            int most,
            @Nullable Long beginsAfter,
            Step.Terms<Map<CounterKey, Long>> terms) {
        if (counters.isUnnamed(terms.record(), key.period())) {
            return missing(key, counters.store().last(key) == SeriesStore.NONE ? beginsAfter : (Long) counters.unused);
        }
        long seen = watch.seen.highest(key);
        long highest = guard.tag().capacity().in(format).highest();
        CounterChange change = counters.store()
                .change(key, terms.record().generation(), advance(seen, highest, least, most))
                .orElse(null);
        if (change == null) {
            return new Attempt.Declined<>();
        }
        if (change.before() == SeriesStore.NONE && seen == SeriesStore.NONE) {
            return missing(key, beginsAfter);
        }
        if (change.after() == change.before() && change.before() >= seen) {
            // The loop looks at the column only where that is the limit of the tag's own format.
            boolean grown = format.names().isChosen() && guard.columnHasGrown(format);
            return grown ? new Attempt.Declined<>() : new Attempt.Full<>(change.before());
        }
        // Also for a counter that is behind, which the checks must watch from now on.
        watch.seen.saw(key, change.after());
        return change.before() < seen
                ? new Attempt.Behind<>(watch.loss(key, change.before(), true))
                : new Attempt.Done<>(change);
    }

    /** Leaves a counter as it is if it is behind, or has too few numbers left. */
    private static LongUnaryOperator advance(long seen, long highest, int least, int most) {
        return last -> last < seen || highest - last < least ? last : last + Math.min(most, highest - last);
    }

    /**
     * As {@link #reserve}, from the counter that the scope's format names, in the transaction that reads the format. It makes
     * one try. If anything is unusual, it changes nothing, and leaves that to {@link #reserve}.
     */
    Optional<Run> reserveInFormat(CounterKey scope, Function<FormatRow, @Nullable Counter> ready, int least, int most) {
        return guard.reserve(stored(scope), new Step<Map<CounterKey, Long>, Optional<Run>>() {
            @Override
            public Attempt<Optional<Run>> attempt(Terms<Map<CounterKey, Long>> terms) {
                Optional<Taken> taken = counters.store()
                        .inFormat(
                                stored(scope),
                                (row, change) -> Optional.ofNullable(ready.apply(row))
                                        .flatMap(counter -> take(counter, change, least, most, terms.record())));
                taken.ifPresent(committed -> watch.seen.saw(
                        committed.key(), committed.run().number(committed.run().count() - 1)));
                return new Attempt.Done<>(taken.map(Taken::run));
            }

            @Override
            public Optional<Run> whenFull(long last) {
                return Optional.empty();
            }

            @Override
            public Optional<Run> whenPassed(LocalDate later) {
                return Optional.empty();
            }
        });
    }

    private record Taken(CounterKey key, Run run) {}

    private Optional<Taken> take(Counter counter, SeriesStore.Change change, int least, int most, TagRecord record) {
        CounterKey key =
                counters.key(record, counter.key().period(), counter.key().scope());
        long highest = guard.tag().capacity().in(counter.format()).highest();
        return change.of(key, record.generation(), advance(watch.seen.highest(key), highest, least, most))
                .filter(moved -> moved.after() > moved.before())
                .map(moved -> new Taken(key, moved.printedBy(counter.printer())));
    }

    private Attempt<CounterChange> missing(CounterKey key, @Nullable Long beginsAfter) {
        if (beginsAfter == null && newCounters.mayBeginHigher()) {
            return new Attempt.Done<>(new CounterChange(SeriesStore.NONE, SeriesStore.NONE));
        }
        long last = Objects.requireNonNullElse(beginsAfter, counters.unused);
        return new Attempt.Missing<>(checked -> counters.create(key, last, checked));
    }

    CounterKey stored(CounterKey key) {
        return counters.key(guard.known(), key.period(), key.scope());
    }

    private static IdGenerationException unknownPeriod(CounterKey key) {
        return new IdGenerationException(
                "Tag " + quote(key.tag()) + " continues another tag or lost counters, whose last number" + key.inWords()
                        + " it does not know. Call continueAfter for that date first, with the highest number in your own data, or 0.");
    }

    /** {@link SeriesStore#NONE} for a counter that has no row. */
    long last(CounterKey asked) {
        CounterKey key = stored(asked);
        if (!guard.known().mayReserveIn(key.period())) {
            guard.verify(false);
        }
        if (!guard.known().mayReserveIn(key.period())) {
            throw unknownPeriod(key);
        }
        return Math.max(watch.seen.highest(key), counters.store().last(key));
    }

    void raise(CounterKey asked, long number) {
        CounterKey key = stored(asked);
        counters.confirm(key, number);
        watch.seen.saw(key, Math.max(counters.unused, number));
        if (counters.canBeRaised()) {
            // A tag that has moved meanwhile has not taken this number along.
            guard.verify(true);
            guard.requireInPlace();
        }
    }
}
