package dev.idstarter.internal.strategy.segment;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.store.Refusals;
import dev.idstarter.internal.engine.store.StoreExecutor.Outcome;
import dev.idstarter.internal.engine.tag.Issuer.Figures;
import dev.idstarter.internal.engine.tag.Rate;
import dev.idstarter.internal.engine.tag.Request;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.SeenCounters;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.strategy.segment.HeldRanges.Range;
import dev.idstarter.internal.strategy.segment.RangeSource.Ask;
import dev.idstarter.internal.strategy.segment.RangeSource.Passed;
import dev.idstarter.internal.strategy.segment.RangeSource.Reply;
import dev.idstarter.internal.strategy.segment.RangeSource.Reserved;
import dev.idstarter.internal.strategy.segment.RangeSource.TooFew;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Keeps one tag supplied with numbers, and serves the calls that its window can't.
 *
 * <p>Invariant: every field but the window and day of {@code numbers} is guarded by {@code lock}, which is never held during I/O.
 * Numbers enter a holding only from a committed reservation of that holding's period. A holding takes only
 * a range that lies above all that it has had, so its numbers rise even when an overdue reply arrives late.
 */
final class SegmentBuffer {

    private static final long TICK_MILLIS = 250;

    final HeldNumbers numbers;
    final RangeSource source;

    private final TagContext tag;
    private final ReservationSizing sizing;
    private final SeenCounters seen;
    private final Rate rate;
    private final ReentrantLock lock = new ReentrantLock();
    private final Waiters waiters = new Waiters();
    private final RetryBudget retries = new RetryBudget();
    private final CountDownLatch firstReply = new CountDownLatch(1);

    SegmentBuffer(TagContext tag, RangeSource source, ReservationSizing sizing, SeenCounters seen) {
        this.tag = tag;
        this.source = source;
        this.sizing = sizing;
        this.seen = seen;
        this.rate = new Rate(tag.clock().store(), sizing.rateSpan());
        this.numbers = new HeldNumbers(tag.format(), tag.clock());
    }

    void start() {
        tag.gate().onChange(this::gateChanged);
        tag.executor().every(TICK_MILLIS, this::tick);
    }

    void prefill() {
        change(() -> numbers.current().wanted = true);
        if (!locked(() -> numbers.current().isFetching())) {
            firstReply.countDown();
        }
    }

    /** Waits until the first reservation has ended, well or not. */
    void awaitFirstReply() {
        try {
            firstReply.await(tag.executor().timeout().toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    List<Run> take(int count) {
        Request request;
        lock.lock();
        try {
            tag.gate().permit().requireOpen();
            turnDay();
            numbers.current().wanted = true;
            List<Run> runs = numbers.take(count);
            if (runs != null) {
                return runs;
            }
            request = new Request(tag, this, count);
            waiters.add(request);
        } finally {
            reviewAndUnlock();
        }
        return request.await(() -> change(() -> waiters.remove(request)));
    }

    /** Follows the clock and the rate while no caller comes past the window. */
    private void tick() {
        change(() -> {});
    }

    private void gateChanged() {
        change(() -> {
            numbers.dropAll();
            Supplier<IdGenerationException> refusal = tag.gate().permit().refusal();
            if (refusal != null) {
                waiters.refuseAll(refusal);
            }
        });
    }

    private void turnDay() {
        if (!tag.clock().store().isBefore(numbers.day.until)) {
            numbers.moveTo(tag.clock().today());
            serveWaiters();
        }
    }

    private void serveWaiters() {
        waiters.answer(request -> {
            List<Run> runs = numbers.take(request.count());
            if (runs != null) {
                request.grant(runs);
            }
            return runs != null;
        });
    }

    /** Starts the fetches that are due, and opens a window that ends where the next one will be. */
    private void review() {
        if (tag.gate().permit().isShut()) {
            return;
        }
        HeldRanges current = numbers.current();
        HeldRanges next = isNextPeriodDue() ? numbers.prepareNext() : numbers.next();
        ReservationSizing grown = sizing.after(numbers.issued());
        ReservationSizing each = next == null ? grown : grown.shared();
        long batched = waiters.inBatches();
        long target = each.target(rate.update(numbers.issued()) + rate.ofBurst(batched), numbers.issued() + batched);
        if (!current.isFetching()) {
            refill(current, each, next == null ? 0 : next.count() + next.asked, target);
        }
        if (next != null
                && next.wanted
                && !next.isFetching()
                && next.count() <= each.low(next.level, target)
                && retries.mayTryUnasked(numbers.issued())) {
            long size = each.refill(next.count(), numbers.held() + current.asked, target);
            // Taking each bit of room as the current period frees it would be one reservation after another.
            if (next.count() == 0 || size == each.refill(next.count(), 0, target)) {
                fetch(next, Math.min(left(next), retries.cut(size)));
            }
        }
        long untilDue = current.count() - each.low(current.level, target) - 1;
        numbers.openWindow(current.isFetching() || untilDue < 0 ? Long.MAX_VALUE : untilDue);
    }

    private boolean isNextPeriodDue() {
        long due =
                tag.clock().endOf(numbers.current().period) - sizing.headroom().toMillis();
        return numbers.hasIssuedThisPeriod()
                && sizing.adapts()
                && !tag.clock().store().isBefore(due);
    }

    private void refill(HeldRanges current, ReservationSizing each, long heldOfNext, long target) {
        long held = numbers.held();
        long left = left(current);
        if (waiters.demand() > held + left) {
            if (tag.capacity().isLimitedByColumn()) {
                fetch(current, waiters.demand() - held);
                return;
            }
            waiters.refuseBeyond(held + left, tag.capacity(), current.period);
        }
        boolean due = current.wanted && held <= each.low(current.level, target);
        if (waiters.size() > 0 || (due && retries.mayTryUnasked(numbers.issued()))) {
            long forSingles = sizing.adapts() ? waiters.singles() : Math.min(1, waiters.singles());
            long size = Math.max(retries.cut(each.refill(held, heldOfNext, target)), forSingles);
            fetch(current, Math.min(left, size + waiters.inBatches()));
        }
    }

    /** The most that the store can still have of a period. */
    private long left(HeldRanges holding) {
        return Math.max(0, tag.capacity().highest() - Math.max(0, seen.highest(tag.key(holding.period))));
    }

    private void fetch(HeldRanges holding, long count) {
        if (count > 0) {
            holding.asked = count;
            Ask ask = new Ask(tag.gate().permit(), holding.period, count);
            tag.lane().submit(() -> source.reserve(ask), outcome -> arrived(holding, ask, outcome), late -> {
                tag.reservations().reachable();
                change(() -> accept(holding, ask, late));
            });
        }
    }

    private void arrived(HeldRanges holding, Ask ask, Outcome<Reply> outcome) {
        long pause = tag.reservations().record(outcome);
        Reply reply = outcome.value();
        Throwable failure = outcome.failure();
        if (reply != null) {
            change(() -> {
                holding.asked = 0;
                accept(holding, ask, reply);
            });
        } else {
            change(() -> {
                retries.failed(ask.count(), numbers.issued());
                if (failure != null && Refusals.isRefusal(failure) && holding == numbers.current()) {
                    waiters.refuseAll(Refusals.again(failure));
                }
            });
            tag.executor().after(pause, () -> change(() -> holding.asked = 0));
        }
        firstReply.countDown();
    }

    private void accept(HeldRanges holding, Ask ask, Reply reply) {
        retries.succeeded(ask.count());
        if (ask.permit().isShut() || !tag.gate().isCurrent(ask.permit())) {
            return;
        }
        boolean current = holding == numbers.current();
        if (current) {
            numbers.closeWindow();
        }
        if (reply instanceof Reserved range) {
            saw(holding.period, range.last());
            holding.append(new Range(range.first(), range.last() - range.first() + 1));
            serveWaiters();
            holding.level = holding.count();

        } else if (reply instanceof TooFew tooFew) {
            seen.saw(tag.key(holding.period), tooFew.value());
            if (current) {
                waiters.refuseBeyond(holding.count() + left(holding), tag.capacity(), holding.period);
            }
        } else if (reply instanceof Passed passed) {
            holding.wanted = false;
            if (current) {
                numbers.moveTo(passed.period());
                numbers.current().wanted = true;
                serveWaiters();
            }
        }
    }

    /** The counter of a period has been found at this value. */
    void saw(LocalDate period, long value) {
        seen.saw(tag.key(period), value);
        tag.capacity().reached(period, value);
    }

    /** The periods whose counters this node uses, the current one first. */
    List<LocalDate> periods() {
        tick();
        return locked(() -> {
            HeldRanges next = numbers.next();
            return next == null ? List.of(numbers.current().period) : List.of(numbers.current().period, next.period);
        });
    }

    /** The store has answered a check. That ends the tag's outage, unless a reservation is under way or waits for a retry. */
    void checked(boolean sound) {
        change(() -> {
            if (sound) {
                retries.checkPassed();
            }
        });
        boolean idle = locked(() -> {
            HeldRanges next = numbers.next();
            return !numbers.current().isFetching() && (next == null || !next.isFetching()) && !retries.isResting();
        });
        if (idle) {
            tag.reservations().reachable();
        }
    }

    /** Only reads, so that a scrape of the meters starts no reservation. The next tick turns the day. */
    Figures figures() {
        LocalDate clock = tag.clock().period();
        return locked(() -> {
            HeldRanges next = numbers.next();
            boolean turned = clock.isAfter(numbers.current().period);
            HeldRanges holding = !turned
                    ? numbers.current()
                    : next != null && next.period.equals(clock) ? next : new HeldRanges(clock);
            long issued = numbers.issued();
            return new Figures(
                    holding.period,
                    issued,
                    turned ? holding.count() : numbers.held(),
                    rate.update(issued),
                    seen.highest(tag.key(holding.period)),
                    left(holding) == 0);
        });
    }

    private void change(Runnable change) {
        lock.lock();
        try {
            // First, since it may be the drop after a stop, which must precede anything that serves a caller.
            change.run();
            turnDay();
        } finally {
            reviewAndUnlock();
        }
    }

    private void reviewAndUnlock() {
        try {
            review();
        } finally {
            lock.unlock();
        }
    }

    private <T> T locked(Supplier<T> read) {
        lock.lock();
        try {
            return read.get();
        } finally {
            lock.unlock();
        }
    }
}
