package dev.idstarter.internal.strategy.sharded;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.Capacity;
import dev.idstarter.internal.engine.tag.Gate.Permit;
import dev.idstarter.internal.engine.tag.GroupCommit;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.strategy.sharded.ShardStore.RowChange;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes numbers from one tag's rows, one row per transaction. Runs on store threads.
 *
 * <p>Invariant: a row's numbers and their date are computed from the row as it stands under its lock, and leave only after
 * the commit. The row must be no lower than this node had seen before it asked, and must keep to a remainder that was
 * checked against all the other rows.
 */
final class ShardReserver implements GroupCommit.Source {

    /** How often a changed record or row may send a transaction back to a full check before the call backs off. */
    private static final int RECHECKS = 3;

    /** The most numbers that another transaction of this node can be taking: the largest batch. */
    private static final int RIVAL = 100_000;

    /** After a surprise, this many rows must be found as expected before guessing again: a miss costs a transaction. */
    private static final int GUESS_PENALTY = 20;

    private final TagContext tag;
    private final ShardStore store;
    private final ShardedCounters counters;
    private final Guard<List<ShardRow>> guard;
    private final SeenRows seen;
    private final Reset reset;
    /** A batch that may not fit runs alone, so that the room that it has counted is still there when it takes it. */
    private final ReadWriteLock turns = new ReentrantReadWriteLock();

    private final AtomicInteger rowsAsExpected = new AtomicInteger();
    private final AtomicBoolean retrying = new AtomicBoolean();
    private volatile @Nullable IdPrinter printer;

    ShardReserver(TagContext tag, ShardedCounters counters, Guard<List<ShardRow>> guard) {
        this.tag = tag;
        this.counters = counters;
        this.store = counters.store();
        this.guard = guard;
        this.seen = counters.seen;
        this.reset = tag.format().reset();
    }

    @Override
    public Run takeSome(int most) {
        return holding(turns.readLock(), () -> fromNextRow(most));
    }

    @Override
    public List<Run> takeAll(int count) {
        boolean tight = seen.room(tag.clock().today(), tag.capacity().highest()) < count + RIVAL;
        return holding(tight ? turns.writeLock() : turns.readLock(), () -> fromAllRows(count));
    }

    private <T> T holding(Lock turn, Supplier<T> work) {
        try {
            if (!turn.tryLock(tag.reservations().executor().timeout().toNanos(), TimeUnit.NANOSECONDS)) {
                throw new StoreUnavailableException("An earlier reservation of this tag has not ended within"
                        + " id-starter.timeout. Look for a slow database, or a lock on the tag's rows.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreUnavailableException("Interrupted before the transaction began.", e);
        }
        try {
            return work.get();
        } finally {
            turn.unlock();
        }
    }

    private Run fromNextRow(int most) {
        tag.gate().permit().requireOpen();
        LocalDate today = tag.clock().today();
        do {
            for (int tries = 0; tries < seen.shards(); tries++) {
                int shard = seen.nextTurn(today, tag.capacity().highest());
                Run run = shard < 0 ? null : take(shard, most, today);
                if (run != null) {
                    return run;
                }
            }
        } while (seen.room(today, tag.capacity().highest()) > 0 || columnHasGrown());
        throw tag.capacity().exhausted(reset.periodOf(today), 1, 0);
    }

    private List<Run> fromAllRows(int count) {
        LocalDate today = tag.clock().today();
        List<Run> runs = new ArrayList<>();
        int missing = count;
        while (missing > 0) {
            verify(false);
            long room = seen.room(today, tag.capacity().highest());
            if (room < missing && !columnHasGrown()) {
                throw tag.capacity().exhausted(reset.periodOf(today), count, room);
            }
            int[] shares = room < missing
                    ? new int[0]
                    : seen.share(missing, today, tag.capacity().highest());
            for (int shard = 0; shard < shares.length; shard++) {
                Run run = shares[shard] == 0 ? null : take(shard, shares[shard], today);
                if (run != null) {
                    runs.add(run);
                    missing -= run.count();
                }
            }
        }
        return runs;
    }

    private boolean columnHasGrown() {
        Capacity capacity = tag.capacity();
        long before = capacity.highest();
        if (capacity.isLimitedByColumn()) {
            capacity.update(store.ceiling(true));
        }
        return capacity.highest() > before;
    }

    /** Takes up to {@code most} numbers from one row; null if it is full. */
    private @Nullable Run take(int shard, int most, LocalDate today) {
        long highest = tag.capacity().highest();
        for (int tries = 0; tries < RECHECKS; tries++) {
            Permit permit = tag.gate().permit().requireOpen();
            guard.requireInPlace();
            ShardRow checked = seen.row(shard);
            RowChange change = onRow(
                    shard,
                    () -> commit(checked, row -> {
                        long count = isSound(row, checked) ? Math.min(most, row.room(today, reset, highest)) : 0;
                        return count == 0 ? row : row.after(count, today, reset);
                    }));
            if (change != null && change.before().isBehind(checked, reset)) {
                stop(permit, change.before(), today);
            } else if (change == null || !isSound(change.before(), checked)) {
                verify(true);
            } else if (tag.gate().isCurrent(permit)) {
                return issued(change, today);
            }
        }
        tag.gate().permit().requireOpen();
        throw new StoreUnavailableException(
                "The rows of tag " + quote(tag.name()) + " differed from what was just read, " + RECHECKS
                        + " times in a row. Look for a trigger or a job that edits them or the state record.");
    }

    private @Nullable RowChange onRow(int shard, Supplier<@Nullable RowChange> transaction) {
        boolean well = false;
        seen.began(shard);
        try {
            RowChange change = transaction.get();
            well = true;
            return change;
        } finally {
            seen.ended(shard, well);
        }
    }

    /** Tries the rows that have failed in the background, so that no caller has to find out whether one is still locked. */
    void retryFailedRows() {
        List<Integer> failed = seen.failed();
        if (!failed.isEmpty() && retrying.compareAndSet(false, true)) {
            Supplier<Boolean> lockEach = () -> {
                List<Integer> order = new ArrayList<>(failed);
                Collections.shuffle(order);
                order.forEach(shard -> onRow(
                        shard,
                        () -> store.change(tag.name(), shard, OptionalLong.empty(), row -> row)
                                .orElse(null)));
                return true;
            };
            tag.reservations().attempt(lockEach, outcome -> retrying.set(false), late -> {});
        }
    }

    /** While no other node moves the rows, a row is as this node left it and need not be read first. */
    private @Nullable RowChange commit(ShardRow expected, UnaryOperator<ShardRow> step) {
        long generation = guard.known().generation();
        RowChange guess = new RowChange(expected, step.apply(expected));
        boolean guessed = rowsAsExpected.get() > 0
                && expected.date() != null
                && !guess.after().equals(expected);
        if (guessed && swap(generation, guess)) {
            return guess;
        }
        RowChange change = store.change(tag.name(), expected.shard(), OptionalLong.of(generation), step)
                .orElse(null);
        if (change != null && change.before().equals(expected) && !guessed) {
            rowsAsExpected.incrementAndGet();
        } else {
            rowsAsExpected.set(-GUESS_PENALTY);
        }
        return change;
    }

    /** A failure is a surprise too: the row may have moved, and a proxy may reject this statement alone. */
    private boolean swap(long generation, RowChange guess) {
        try {
            return store.swap(tag.name(), generation, guess);
        } catch (RuntimeException e) {
            rowsAsExpected.set(-GUESS_PENALTY);
            throw e;
        }
    }

    /** The other rows may have gone on to a later period. A store that can't tell must not undo the finding. */
    private void stop(Permit permit, ShardRow behind, LocalDate today) {
        Reading<List<ShardRow>> reading = new Reading<>(guard.known(), List.of());
        try {
            reading = store.read(new Probe(tag.name(), List.of()), true).get();
        } finally {
            guard.stopFor(
                    permit,
                    reading.record(),
                    new Loss(seen.lowestStopMark(today, reading.counters()), true, counters.setBack(behind)));
        }
    }

    private boolean isSound(ShardRow row, ShardRow checked) {
        return !row.isBehind(checked, reset) && row.continues(checked, reset);
    }

    private @Nullable Run issued(RowChange change, LocalDate today) {
        ShardRow after = change.after();
        seen.saw(after);
        if (after.equals(change.before())) {
            return null;
        }
        LocalDate day = after.dayFor(today);
        tag.capacity().reached(reset.periodOf(day), after.current());
        long base = change.before().base(today, reset);
        int count = (int) ((after.current() - base) / after.increment());
        return new Run(printerOf(day), base + after.increment(), after.increment(), count);
    }

    private IdPrinter printerOf(LocalDate day) {
        IdPrinter cached = printer;
        if (cached == null || !cached.day().equals(day)) {
            cached = tag.format().printer(day);
            printer = cached;
        }
        return cached;
    }

    private void verify(boolean onPrimary) {
        guard.verify(onPrimary);
        tag.gate().permit().requireOpen();
        guard.requireInPlace();
    }
}
