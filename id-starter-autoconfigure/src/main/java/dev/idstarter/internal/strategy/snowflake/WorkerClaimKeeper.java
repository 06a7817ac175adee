package dev.idstarter.internal.strategy.snowflake;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.store.StoreClock;
import dev.idstarter.internal.engine.store.StoreExecutor;
import dev.idstarter.internal.engine.store.StoreExecutor.Outcome;
import dev.idstarter.internal.engine.tag.Gate.Permit;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.Rate;
import dev.idstarter.internal.engine.tag.Request;
import dev.idstarter.internal.engine.tag.TagContext;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The claim that one tag holds, the callers that wait for one, and the one request to the store that may be under way.
 *
 * <p>Invariant: all fields change under this object's lock. A tick is begun only within the committed time of the claim.
 * A claim's last tick is ended before the next claim is taken up, and that begins above it, so IDs rise from one worker
 * number to the next. A reply counts only with the current permit, and every change of the gate drops the claim.
 */
final class WorkerClaimKeeper {

    /** Drawn from without the lock. While there is no claim, these are the ended ticks of the last one. */
    volatile Ticks ticks;

    private final TagContext tag;
    private final WorkerClaims claims;
    private final SnowflakeCounters counters;
    private final BitLayout layout;
    private final StoreClock clock;
    private final StoreExecutor executor;
    private final Rate rate;
    private final List<Request> waiters = new ArrayList<>();

    /** Holds the refusal, if the first claim met one. */
    private final CompletableFuture<Optional<SetupException>> ready = new CompletableFuture<>();

    private volatile @Nullable WorkerClaim claim;
    private @Nullable WorkerClaim former;
    private long issuedBefore;
    private boolean running;
    private boolean asking;

    WorkerClaimKeeper(TagContext tag, WorkerClaims claims) {
        this.tag = tag;
        this.claims = claims;
        this.counters = claims.counters;
        this.layout = counters.layout;
        this.clock = counters.clock;
        this.executor = tag.executor();
        this.rate = new Rate(clock, Rate.USUAL_SPAN);
        this.ticks = new Ticks(layout, clock, 0, layout.epoch());
    }

    @Nullable
    WorkerClaim claim() {
        return claim;
    }

    void start() {
        synchronized (this) {
            running = true;
        }
        tag.gate().onChange(this::gateChanged);
        executor.every(Math.min(250, counters.headroom / WorkerClaims.EXTENSIONS), this::reserve);
        reserve();
    }

    /** A store that fails now does not fail start-up, but having no worker number left does. */
    void awaitReady() {
        Optional<SetupException> refusal = ready.completeOnTimeout(
                        Optional.empty(), executor.timeout().toMillis(), TimeUnit.MILLISECONDS)
                .join();
        if (refusal.isPresent()) {
            throw refusal.get();
        }
    }

    /**
     * As {@link Ticks#next}, but goes on to the next tick, and waits for it or for the store.
     *
     * @param began when the call did, by {@code nanoTime}
     */
    long next(int count, long began) {
        while (true) {
            Request request = null;
            Ticks current;
            long last;
            synchronized (this) {
                current = ticks;
                long id = current.next(count);
                if (id != Ticks.NONE) {
                    return id;
                }
                // Before anything throws, or refused calls would count on until the sequence overflows.
                current.end();
                tag.gate().permit().requireOpen();
                last = current.tick();
                long now = clock.millis();
                long later = Math.max(now, last + 1);
                if (later > layout.lastTick()) {
                    throw new SequenceExhaustedException(layout.ended(tag.name()) + " Go on with a new tag.");
                }
                if (claim == null || later > claim.row().until()) {
                    request = new Request(tag, this, count);
                    waiters.add(request);
                } else if (now > last || current.hasLasted()) {
                    return current.turn(later, count);
                }
            }
            if (request != null) {
                await(request, began);
            } else {
                requireTimeLeft(began);
                current.awaitNext(last);
            }
        }
    }

    private void requireTimeLeft(long began) {
        if (System.nanoTime() - began > executor.timeout().toNanos()) {
            throw overdue();
        }
    }

    private StoreUnavailableException overdue() {
        return new StoreUnavailableException(
                "Tag " + quote(tag.name()) + " could not serve this call within "
                        + grouped(executor.timeout().toMillis()) + " ms (id-starter.timeout). It makes "
                        + grouped(layout.perTick())
                        + " IDs a millisecond, in time that its store has granted. Ask for less at once, or raise the timeout.");
    }

    /** A call that has spent some of its time already gets only the rest. */
    private void await(Request request, long began) {
        long spent = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
        if (spent > executor.timeout().toMillis() / 20) {
            executor.after(executor.timeout().toMillis() - spent, () -> request.refuse(this::overdue));
        }
        reserve();
        try {
            request.await(() -> {});
        } finally {
            synchronized (this) {
                waiters.remove(request);
            }
        }
    }

    /** Lets the callers that wait look again. */
    private void wake() {
        for (Request waiter : waiters) {
            waiter.grant(List.of());
        }
        waiters.clear();
    }

    /** Claims a number or extends the claim, if that is due. */
    private void reserve() {
        Permit permit;
        WorkerClaim extended;
        Supplier<Optional<WorkerClaim>> work;
        synchronized (this) {
            permit = tag.gate().permit();
            if (asking || !running) {
                return;
            }
            WorkerClaim held = claim;
            WorkerClaim givenUp = former;
            long last = ticks.tick();
            long due = held == null ? 0 : claims.due(held, last);
            if (permit.isShut() || (held != null && due == 0)) {
                ready.complete(Optional.empty());
                // The clock may have come back since a caller found it beyond the claim.
                wake();
                return;
            }
            work = held == null ? () -> claims.claim(permit, givenUp, last) : () -> claims.extend(permit, held, due);
            extended = held == null ? null : held.asking(due);
            claim = extended;
            asking = true;
        }
        tag.lane().submit(work, outcome -> answered(permit, extended, outcome), late -> {});
    }

    private void answered(Permit permit, @Nullable WorkerClaim extended, Outcome<Optional<WorkerClaim>> outcome) {
        Optional<WorkerClaim> reply = outcome.value();
        if (reply == null) {
            failed(outcome);
            return;
        }
        tag.reservations().record(outcome);
        synchronized (this) {
            asking = false;
            if (running && tag.gate().isCurrent(permit) && Objects.equals(claim, extended)) {
                reply.ifPresentOrElse(this::takeUp, this::drop);
                if (extended != null && reply.isPresent()) {
                    ready.complete(Optional.empty());
                }
                if (extended == null && reply.isEmpty()) {
                    // The claim is watching the rows of other owners, and the timer lets it look again.
                    return;
                }
            }
        }
        reserve();
    }

    /** A number may be freed at any time, so having none is treated as an outage. */
    private void failed(Outcome<?> outcome) {
        SetupException refusal = outcome.failure() instanceof SetupException e ? e : null;
        Throwable cause = refusal != null
                ? new StoreUnavailableException(String.valueOf(refusal.getMessage()))
                : outcome.failure();
        long pause = tag.reservations().record(new Outcome<>(null, cause, outcome.nanos()));
        ready.complete(Optional.ofNullable(refusal));
        executor.after(pause, () -> {
            synchronized (this) {
                asking = false;
            }
            reserve();
        });
    }

    private void takeUp(WorkerClaim next) {
        WorkerRow row = next.row();
        if (claim == null) {
            beginAfter(next.after(), row.worker());
            executor.notices().info("Tag " + quote(tag.name()) + " has the worker number " + row.worker() + ".");
        }
        claim = next;
        counters.accept(new WorkerRows(WorkerRows.NO_FLOOR, Map.of(row.worker(), row)));
        wake();
    }

    /** Uses no tick up to this one, and keeps the claim. */
    synchronized void skipPast(long tick) {
        WorkerClaim held = claim;
        ticks.end();
        beginAfter(tick, held == null ? 0 : held.row().worker());
    }

    private void beginAfter(long tick, int worker) {
        issuedBefore += ticks.drawn();
        ticks = new Ticks(layout, clock, worker, Math.max(ticks.tick(), tick));
    }

    /** The number is not released: a copy of this process may have used more of its time. */
    private void drop() {
        ticks.end();
        if (claim != null) {
            former = claim;
            claim = null;
        }
    }

    private void gateChanged() {
        synchronized (this) {
            drop();
            wake();
        }
        reserve();
    }

    /** Gives up a number that a check has found in other hands. */
    void checked() {
        synchronized (this) {
            if (claim != null && claim.isTakenIn(counters.seen())) {
                drop();
            }
        }
        reserve();
    }

    /** Issues no more, runs {@code closeGate}, and frees the number. Returns as {@link Issuer#retire} does. */
    Runnable retire(Runnable closeGate) {
        WorkerClaim held;
        long last;
        synchronized (this) {
            running = false;
            held = claim;
            drop();
            last = ticks.tick();
        }
        closeGate.run();
        return held == null ? () -> {} : claims.release(held, last);
    }

    Issuer.Figures figures() {
        LocalDate period = tag.clock().period();
        synchronized (this) {
            long issued = issuedBefore + ticks.drawn();
            long now = Math.max(ticks.tick(), clock.millis());
            long left =
                    claim == null ? 0 : Math.min(layout.lastTick(), claim.row().until()) - now;
            return new Issuer.Figures(
                    period,
                    issued,
                    Math.max(0, left) * layout.perTick(),
                    rate.update(issued),
                    layout.highestAt(now),
                    now >= layout.lastTick());
        }
    }
}
