package dev.idstarter.internal.segment;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.Issuer.Stock;
import dev.idstarter.internal.engine.Rate;
import dev.idstarter.internal.engine.Request;
import dev.idstarter.internal.engine.Run;
import dev.idstarter.internal.engine.StoreLink.Outcome;
import dev.idstarter.internal.engine.TagContext;
import dev.idstarter.internal.engine.TagMonitor;
import dev.idstarter.internal.segment.Counters.Ask;
import dev.idstarter.internal.segment.Counters.Moved;
import dev.idstarter.internal.segment.Counters.Reply;
import dev.idstarter.internal.segment.Counters.Reserved;
import dev.idstarter.internal.segment.Counters.TooFew;
import dev.idstarter.internal.segment.Holding.Range;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Keeps one tag's shelf filled, and serves the calls that its window can't.
 *
 * <p>Invariant: every field but the shelf's window and day is guarded by {@code lock}, which is never held during I/O.
 * Numbers enter a holding only from a committed reservation of that holding's period. Each holding has one fetch in
 * flight, and an overdue fetch's reply never arrives, so its ranges rise.
 */
final class SegmentBuffer {

    final Shelf shelf;

    private final TagContext tag;
    private final Counters counters;
    private final Sizing sizing;
    private final Seen seen;
    private final Rate rate;
    private final ReentrantLock lock = new ReentrantLock();
    private final Waiters waiters = new Waiters();
    private final CountDownLatch firstReply = new CountDownLatch(1);

    SegmentBuffer(TagContext tag, Counters counters, Sizing sizing, Seen seen) {
        this.tag = tag;
        this.counters = counters;
        this.sizing = sizing;
        this.seen = seen;
        this.rate = new Rate(tag.link().clock(), sizing.rateSpan());
        this.shelf = new Shelf(tag);
    }

    /** Starts the first reservation. The latch opens when that has ended, well or not. */
    CountDownLatch start() {
        tag.gate().onChange(this::gateChanged);
        change(() -> shelf.current().wanted = true);
        return locked(() -> shelf.current().isFetching()) ? firstReply : new CountDownLatch(0);
    }

    List<Run> take(int count) {
        Request request;
        lock.lock();
        try {
            tag.gate().pass().requireOpen();
            turnDay();
            shelf.current().wanted = true;
            List<Run> runs = shelf.take(count);
            if (runs != null) {
                return runs;
            }
            tag.monitor().admit(waiters.size());
            request = new Request(count);
            waiters.add(request);
        } finally {
            reviewAndUnlock();
        }
        return tag.monitor().await(request, () -> change(() -> waiters.remove(request)));
    }

    /** Follows the clock and the rate while no caller comes past the window. */
    void tick() {
        change(() -> {});
    }

    private void gateChanged() {
        change(() -> {
            shelf.dropAll();
            Supplier<IdGenerationException> refusal = tag.gate().pass().refusal();
            if (refusal != null) {
                waiters.refuseAll(refusal);
            }
        });
    }

    private void turnDay() {
        if (!tag.link().clock().isBefore(shelf.day.until)) {
            shelf.moveTo(tag.today());
            serveWaiters();
        }
    }

    private void serveWaiters() {
        waiters.answer(request -> {
            List<Run> runs = shelf.take(request.count());
            if (runs != null) {
                request.grant(runs);
            }
            return runs != null;
        });
    }

    /** Starts the fetches that are due, and opens a window that ends where the next one will be. */
    private void review() {
        if (tag.gate().pass().isShut()) {
            return;
        }
        Holding current = shelf.current();
        Holding next = isNextPeriodDue() ? shelf.prepareNext() : shelf.next();
        Sizing each = next == null ? sizing : sizing.shared();
        long batched = waiters.inBatches();
        long target = each.target(rate.update(shelf.issued()) + rate.ofBurst(batched), shelf.issued() + batched);
        if (!current.isFetching()) {
            refill(current, each, next == null ? 0 : next.count() + next.asked, target);
        }
        if (next != null && next.wanted && !next.isFetching() && next.count() <= each.low(next.level, target)) {
            long size = each.refill(next.count(), shelf.held() + current.asked, target);
            // Taking each bit of room as the current period frees it would be one reservation after another.
            if (next.count() == 0 || size == each.refill(next.count(), 0, target)) {
                fetch(next, Math.min(left(next), size));
            }
        }
        long untilDue = current.count() - each.low(current.level, target) - 1;
        shelf.openWindow(current.isFetching() || untilDue < 0 ? Long.MAX_VALUE : untilDue);
    }

    private boolean isNextPeriodDue() {
        long due =
                tag.settings().endOf(shelf.current().period) - sizing.headroom().toMillis();
        return shelf.hasIssuedThisPeriod()
                && sizing.adapts()
                && !tag.link().clock().isBefore(due);
    }

    private void refill(Holding current, Sizing each, long heldOfNext, long target) {
        long held = shelf.held();
        long left = left(current);
        if (waiters.demand() > held + left) {
            if (tag.capacity().isLimitedByColumn()) {
                fetch(current, waiters.demand() - held);
                return;
            }
            waiters.refuseBeyond(held + left, tag.capacity(), current.period);
        }
        if (waiters.size() > 0 || (current.wanted && held <= each.low(current.level, target))) {
            long forSingles = sizing.adapts() ? waiters.singles() : Math.min(1, waiters.singles());
            long size = Math.max(each.refill(held, heldOfNext, target), forSingles);
            fetch(current, Math.min(left, size + waiters.inBatches()));
        }
    }

    /** The most that the store can still have of a period. */
    private long left(Holding holding) {
        return Math.max(0, tag.capacity().highest() - Math.max(0, seen.in(holding.period)));
    }

    private void fetch(Holding holding, long count) {
        if (count > 0) {
            holding.asked = count;
            Ask ask = new Ask(tag.gate().pass(), holding.period, seen.in(holding.period), count);
            tag.monitor().attempt(() -> counters.reserve(ask), outcome -> arrived(holding, ask, outcome));
        }
    }

    private void arrived(Holding holding, Ask ask, Outcome<Reply> outcome) {
        long pause = tag.monitor().record(outcome);
        Reply reply = outcome.value();
        Throwable failure = outcome.failure();
        if (reply != null) {
            change(() -> {
                holding.asked = 0;
                if (!ask.pass().isShut() && tag.gate().isCurrent(ask.pass())) {
                    accept(holding, reply);
                }
            });
        } else {
            if (failure != null && TagMonitor.isRefusal(failure)) {
                change(() -> {
                    if (holding == shelf.current()) {
                        waiters.refuseAll(TagMonitor.again(failure));
                    }
                });
            }
            tag.link().after(pause, () -> change(() -> holding.asked = 0));
        }
        firstReply.countDown();
    }

    private void accept(Holding holding, Reply reply) {
        boolean current = holding == shelf.current();
        if (current) {
            shelf.closeWindow();
        }
        if (reply instanceof Reserved range) {
            seen.saw(holding.period, range.last());
            holding.append(new Range(range.first(), range.last() - range.first() + 1));
            serveWaiters();
            holding.level = holding.count();
            tag.capacity().reached(holding.period, range.last());
        } else if (reply instanceof TooFew tooFew) {
            seen.saw(holding.period, tooFew.value());
            if (current) {
                waiters.refuseBeyond(holding.count() + left(holding), tag.capacity(), holding.period);
            }
        } else if (reply instanceof Moved moved) {
            holding.wanted = false;
            if (current) {
                shelf.moveTo(moved.period());
                shelf.current().wanted = true;
                serveWaiters();
            }
        }
    }

    /** The periods whose counters this node uses, the current one first. */
    List<LocalDate> periods() {
        tick();
        return locked(() -> {
            Holding next = shelf.next();
            return next == null ? List.of(shelf.current().period) : List.of(shelf.current().period, next.period);
        });
    }

    boolean isFetching() {
        return locked(() -> {
            Holding next = shelf.next();
            return shelf.current().isFetching() || (next != null && next.isFetching());
        });
    }

    Stock stock() {
        tick();
        return locked(() -> {
            Holding current = shelf.current();
            long issued = shelf.issued();
            return new Stock(
                    current.period,
                    issued,
                    shelf.held(),
                    rate.update(issued),
                    seen.in(current.period),
                    left(current) == 0);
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
