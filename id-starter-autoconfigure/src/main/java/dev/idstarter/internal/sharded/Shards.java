package dev.idstarter.internal.sharded;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.Capacity;
import dev.idstarter.internal.engine.Gate;
import dev.idstarter.internal.engine.Mark;
import dev.idstarter.internal.engine.Run;
import dev.idstarter.internal.engine.StopGuard;
import dev.idstarter.internal.engine.TagContext;
import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.engine.Verifier.Check;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.format.Stamp;
import dev.idstarter.internal.sharded.ShardStore.Change;
import dev.idstarter.internal.sharded.ShardStore.Reading;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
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
final class Shards implements GroupCommit.Source {

    /** How often a changed record or row may send a transaction back to a full check before the call backs off. */
    private static final int RECHECKS = 3;

    /** The most numbers that another transaction of this node can be taking: the largest batch. */
    private static final int RIVAL = 100_000;

    /** After a surprise, this many rows must be found as expected before guessing again: a miss costs a transaction. */
    private static final int GUESS_PENALTY = 20;

    private final TagContext tag;
    private final ShardStore store;
    private final StopGuard guard;
    private final SeenRows seen;
    private final Reset reset;
    /** A batch that may not fit runs alone, so that the room that it has counted is still there when it takes it. */
    private final ReadWriteLock turns = new ReentrantReadWriteLock();

    private final AtomicInteger rowsAsExpected = new AtomicInteger();
    private volatile @Nullable Stamp stamp;

    Shards(TagContext tag, ShardStore store, StopGuard guard, SeenRows seen) {
        this.tag = tag;
        this.store = store;
        this.guard = guard;
        this.seen = seen;
        this.reset = tag.format().reset();
    }

    @Override
    public Run takeSome(int most) {
        return holding(turns.readLock(), () -> fromNextRow(most));
    }

    @Override
    public List<Run> takeAll(int count) {
        boolean tight = seen.room(tag.today(), tag.capacity().highest()) < count + RIVAL;
        return holding(tight ? turns.writeLock() : turns.readLock(), () -> fromAllRows(count));
    }

    private <T> T holding(Lock turn, Supplier<T> work) {
        try {
            if (!turn.tryLock(tag.link().timeout().toNanos(), TimeUnit.NANOSECONDS)) {
                throw new StoreUnavailableException("An earlier transaction has not ended.");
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
        tag.gate().pass().requireOpen();
        LocalDate today = tag.today();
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
        LocalDate today = tag.today();
        List<Run> runs = new ArrayList<>();
        int missing = count;
        while (missing > 0) {
            verify();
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
        return interleaved(runs);
    }

    private static List<Run> interleaved(List<Run> runs) {
        if (runs.size() == 1) {
            return runs;
        }
        List<Run> singles = new ArrayList<>();
        for (Run run : runs) {
            for (int i = 0; i < run.count(); i++) {
                singles.add(new Run(run.stamp(), run.number(i), 1, 1));
            }
        }
        singles.sort(
                Comparator.<Run, LocalDate>comparing(run -> run.stamp().day()).thenComparingLong(Run::first));
        return singles;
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
            Gate.Pass pass = tag.gate().pass().requireOpen();
            Row checked = seen.row(shard);
            Change change = commit(checked, row -> {
                long count = isSound(row, checked) ? Math.min(most, row.room(today, reset, highest)) : 0;
                return count == 0 ? row : row.after(count, today, reset);
            });
            if (change != null && change.before().isBehind(checked, reset)) {
                stop(pass, today);
            } else if (change == null || !isSound(change.before(), checked)) {
                verify();
            } else if (tag.gate().isCurrent(pass)) {
                return issued(change, today);
            }
        }
        tag.gate().pass().requireOpen();
        throw new StoreUnavailableException("The rows or the state record keep changing.");
    }

    /** While no other node moves the rows, a row is as this node left it and need not be read first. */
    private @Nullable Change commit(Row expected, UnaryOperator<Row> step) {
        long stops = guard.known().stops();
        Change guess = new Change(expected, step.apply(expected));
        boolean guessed = rowsAsExpected.get() > 0
                && expected.date() != null
                && !guess.after().equals(expected);
        if (guessed && store.swap(tag.tag(), stops, guess)) {
            return guess;
        }
        Change change = store.change(tag.tag(), expected.shard(), stops, step).orElse(null);
        if (change != null && change.before().equals(expected) && !guessed) {
            rowsAsExpected.incrementAndGet();
        } else {
            rowsAsExpected.set(-GUESS_PENALTY);
        }
        return change;
    }

    /** The other rows may have gone on to a later period. A store that can't tell must not undo the finding. */
    private void stop(Gate.Pass pass, LocalDate today) {
        Reading reading = new Reading(guard.known(), List.of());
        try {
            reading = read().get();
        } finally {
            Mark reach = seen.reach(today, reading.rows());
            guard.review(pass, reading.record(), reach.period(), reach);
        }
    }

    private Supplier<Reading> read() {
        return Objects.requireNonNull(store.read(List.of(tag.tag())).get(tag.tag()));
    }

    private boolean isSound(Row row, Row checked) {
        return !row.isBehind(checked, reset) && row.continues(checked, reset);
    }

    private @Nullable Run issued(Change change, LocalDate today) {
        Row after = change.after();
        seen.saw(after);
        if (after.equals(change.before())) {
            return null;
        }
        LocalDate day = after.dayFor(today);
        tag.capacity().reached(reset.periodOf(day), after.current());
        long base = change.before().base(today, reset);
        int count = (int) ((after.current() - base) / after.increment());
        return new Run(stampOf(day), base + after.increment(), after.increment(), count);
    }

    private Stamp stampOf(LocalDate day) {
        Stamp cached = stamp;
        if (cached == null || !cached.day().equals(day)) {
            cached = tag.format().stamp(day);
            stamp = cached;
        }
        return cached;
    }

    private void verify() {
        Check<String, Supplier<Reading>> check = check(() -> {});
        check.judge().accept(read());
        tag.gate().pass().requireOpen();
    }

    /** This tag's part in a round of verification. */
    Check<String, Supplier<Reading>> check(Runnable passed) {
        Gate.Pass pass = tag.gate().pass();
        List<Row> before = seen.rows();
        return new Check<>(tag.tag(), tag.tag(), reading -> {
            try {
                judge(pass, before, reading.get());
                passed.run();
            } catch (SetupException e) {
                guard.refuse(pass, e);
            }
        });
    }

    private void judge(Gate.Pass pass, List<Row> before, Reading reading) {
        LocalDate today = tag.today();
        TagRecord record = reading.record();
        List<Row> rows = reading.rows();
        Mark reach = seen.reach(today, rows);
        Mark mark = null;
        if (record != null && record.mark() != null) {
            // Not the rows' numbers, which an operator may be raising just now.
            mark = new Mark(reach.period(), 0);
        } else if (record == null || isRewound(before, rows)) {
            mark = reach;
        } else {
            ShardLayout layout = new ShardLayout(tag.tag(), reset);
            layout.check(rows, today);
            if (!before.isEmpty() && before.get(0).increment() != rows.get(0).increment()) {
                throw layout.refused("Their increment has changed from "
                        + before.get(0).increment() + ", so new numbers could meet earlier ones.");
            }
            // Before the gate opens, since a transaction relies on every row having been seen.
            rows.subList(0, seen.shards()).forEach(seen::saw);
        }
        guard.review(pass, record, reach.period(), mark);
    }

    private boolean isRewound(List<Row> before, List<Row> rows) {
        return rows.stream().filter(row -> row.shard() < seen.shards()).count() < seen.shards()
                || before.stream()
                        .anyMatch(earlier -> rows.get(earlier.shard()).isBehind(earlier, reset)
                                || rows.stream().anyMatch(row -> row.trails(earlier, reset)));
    }
}
