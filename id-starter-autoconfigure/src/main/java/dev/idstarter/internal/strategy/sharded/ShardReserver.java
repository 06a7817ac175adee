package dev.idstarter.internal.strategy.sharded;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.engine.guard.Attempt;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Step;
import dev.idstarter.internal.engine.guard.Step.Terms;
import dev.idstarter.internal.engine.record.Loss;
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
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes numbers from one tag's rows, one row per transaction. Runs on store threads.
 *
 * <p>Invariant: a row's numbers and their date are computed from the row as it stands under its lock, and leave only after
 * the commit. The row must be no lower than this node had seen before it asked, and must keep to a remainder that was
 * checked against all the other rows.
 */
final class ShardReserver implements GroupCommit.Source {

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

    ShardReserver(ShardedCounters counters, Guard<List<ShardRow>> guard) {
        this.tag = guard.tag();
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

    /** One row gives the whole run, so that it costs one commit. The others then catch up with it. */
    @Override
    public Run takeRun(int most) {
        Run run = takeSome(most);
        seen.catchUpWith(reset.periodOf(run.printer().day()), run.number(run.count() - 1));
        return run;
    }

    @Override
    public List<Run> takeAll(int count) {
        boolean tight = seen.room(tag.clock().today(), tag.capacity().highest()) < count + RIVAL;
        return holding(tight ? turns.writeLock() : turns.readLock(), () -> fromAllRows(count));
    }

    private <T> T holding(Lock turn, Supplier<T> work) {
        try {
            if (!turn.tryLock(tag.executor().timeout().toNanos(), TimeUnit.NANOSECONDS)) {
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
        LocalDate today = today();
        return reserve(today, 1, terms -> {
            // A row that turns out to be full is known to be from then on, so this ends.
            int shard;
            while ((shard = seen.nextTurn(today, terms.highest())) >= 0) {
                Attempt<Run> attempt = take(shard, most, false, today, terms);
                if (!(attempt instanceof Attempt.Done<Run> done && done.value().count() == 0)) {
                    return attempt;
                }
            }
            return new Attempt.Full<>(terms.highest());
        });
    }

    /**
     * A batch gets the lowest numbers, and none if it does not fit. While no other node moves the rows, they need not be
     * read for that: rows only rise, so the share of one that is found as expected is among the lowest, and if that row has
     * room for the whole batch, the batch fits.
     */
    private List<Run> fromAllRows(int count) {
        LocalDate today = today();
        long highest = tag.capacity().highest();
        List<Run> runs = new ArrayList<>();
        int taken = 0;
        if (rowsAsExpected.get() > 0 && seen.leastRoom(today, highest) >= count) {
            taken = takeShares(seen.share(count, today, highest), true, today, count, runs);
        }
        while (taken < count) {
            taken += takeShares(readShares(today, count, count - taken), false, today, count, runs);
        }
        return runs;
    }

    /** Adds each row's run, and returns how many numbers that was. If the rows must be as seen, it ends at one that is not. */
    private int takeShares(int[] shares, boolean onlyAsSeen, LocalDate today, int count, List<Run> runs) {
        int taken = 0;
        for (int shard : IntStream.range(0, shares.length)
                .filter(each -> shares[each] > 0)
                .toArray()) {
            Run run = reserve(today, count, terms -> take(shard, shares[shard], onlyAsSeen, today, terms));
            if (run.count() > 0) {
                runs.add(run);
                taken += run.count();
            } else if (onlyAsSeen) {
                break;
            }
        }
        return taken;
    }

    private int[] readShares(LocalDate today, int count, int missing) {
        return reserve(today, count, terms -> {
            long room = seen.room(today, terms.highest());
            if (terms.checked() == null) {
                return new Attempt.Declined<>();
            }
            return room < missing
                    ? new Attempt.Full<>(terms.highest() - room)
                    : new Attempt.Done<>(seen.share(missing, today, terms.highest()));
        });
    }

    /** A node whose clock lags begins no period from before the tag was moved here. */
    private LocalDate today() {
        LocalDate today = tag.clock().today();
        LocalDate since = guard.known().since();
        return since.isAfter(today) ? since : today;
    }

    private <R> R reserve(LocalDate today, int count, Function<Terms<List<ShardRow>>, Attempt<R>> attempt) {
        LocalDate period = reset.periodOf(today);
        return guard.reserve(tag.key(period), new Step<List<ShardRow>, R>() {
            @Override
            public Attempt<R> attempt(Terms<List<ShardRow>> terms) {
                return attempt.apply(terms);
            }

            @Override
            public R whenFull(long last) {
                throw tag.capacity().exhausted(period, count, tag.capacity().highest() - last);
            }

            @Override
            public R whenPassed(LocalDate later) {
                throw new StoreUnavailableException(
                        "Tag " + quote(tag.name()) + " has just been moved here. Try again.");
            }
        });
    }

    /** Takes up to {@code most} numbers from one row. It gives none if it is full, or has moved although it must be as seen. */
    private Attempt<Run> take(int shard, int most, boolean onlyAsSeen, LocalDate today, Terms<List<ShardRow>> terms) {
        ShardRow checked = seen.row(shard);
        RowChange change = onRow(
                shard,
                () -> commit(checked, terms.record().generation(), row -> {
                    boolean usable = onlyAsSeen ? row.equals(checked) : isSound(row, checked);
                    long count = usable ? Math.min(most, row.room(today, reset, terms.highest())) : 0;
                    return count == 0 ? row : row.after(count, today, reset);
                }));
        if (change != null && change.before().isBehind(checked, reset)) {
            return new Attempt.Behind<>(
                    new Loss(counters.lowestStopMark(List.of()), true, counters.setBack(change.before())));
        }
        return change == null || !isSound(change.before(), checked)
                ? new Attempt.Declined<>()
                : new Attempt.Done<>(issued(change, today));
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
            tag.lane().submit(lockEach, outcome -> retrying.set(false), late -> {});
        }
    }

    /** While no other node moves the rows, a row is as this node left it and need not be read first. */
    private @Nullable RowChange commit(ShardRow expected, long generation, UnaryOperator<ShardRow> step) {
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

    private boolean isSound(ShardRow row, ShardRow checked) {
        return !row.isBehind(checked, reset) && row.continues(checked, reset);
    }

    private Run issued(RowChange change, LocalDate today) {
        ShardRow after = change.after();
        seen.saw(after);
        if (after.equals(change.before())) {
            return new Run(printerOf(today), 0, 1, 0);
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
}
