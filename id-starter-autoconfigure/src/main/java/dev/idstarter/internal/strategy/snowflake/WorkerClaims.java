package dev.idstarter.internal.strategy.snowflake;

import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.reason;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.guard.Attempt;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Step;
import dev.idstarter.internal.engine.guard.Step.Terms;
import dev.idstarter.internal.engine.store.StoreClock;
import dev.idstarter.internal.engine.tag.Gate.Permit;
import dev.idstarter.internal.engine.tag.TagContext;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Claims, extends and releases one tag's worker numbers, and decides how far ahead.
 *
 * <p>Invariant: a claim begins above the time of the row that it has replaced, and only the claim's owner changes the
 * row without a new claim. So no two claims share a tick of one worker. Clocks only decide which number is tried.
 */
final class WorkerClaims {

    /** How often a claim is extended within the time that it reserves. */
    static final int EXTENSIONS = 10;

    /** A claim is brief and is extended at once, so that one whose reply is lost does not keep its number for long. */
    private static final long CLAIM_MILLIS = 1000;

    private static final long LEAST_CROWDED_MILLIS = 5000;

    /** How often a {@link WorkerRow#isBeating beating} row is written. */
    private static final long BEAT_MILLIS = 400;

    /** A beating row that has not changed for this long is free. */
    private static final Duration SILENCE = Duration.ofSeconds(2);

    private static final Duration RELEASE_WAIT = Duration.ofSeconds(1);

    final SnowflakeCounters counters;

    private final Guard<WorkerRows> guard;
    private final TagContext tag;
    private final StoreClock clock;

    /** While no number is free: each beating row, and since when by {@code nanoTime} it has been as it is. */
    private final Map<WorkerRow, Long> unchangedSince = new ConcurrentHashMap<>();

    private volatile long lastExtension;

    WorkerClaims(SnowflakeCounters counters, Guard<WorkerRows> guard) {
        this.counters = counters;
        this.guard = guard;
        this.tag = guard.tag();
        this.clock = counters.clock;
    }

    /**
     * The tick up to which a claim should be extended now; 0 if it reaches far enough. Where numbers are scarce, a claim
     * reserves no longer than it has lived, so that a process which crashes again and again can't hold them all.
     */
    long due(WorkerClaim claim, long lastTick) {
        long age = clock.trustedStoreMillis() - claim.since();
        long ahead =
                Math.min(counters.headroom, claim.crowded() ? Math.max(LEAST_CROWDED_MILLIS, age) : Long.MAX_VALUE);
        long now = now(lastTick);
        long until = claim.row().until();
        boolean beat = claim.row().isBeating() && System.nanoTime() - lastExtension > MILLISECONDS.toNanos(BEAT_MILLIS);
        return (until > now + ahead - ahead / EXTENSIONS && !beat) || until >= counters.layout.lastTick()
                ? 0
                : until(Math.max(now + ahead, claim.asked() + 1), now, claim.crowded());
    }

    /** Never before the store's time. Otherwise a node whose clock is behind would hold a number that looks free. */
    private long now(long lastTick) {
        return Math.max(lastTick, Math.max(clock.millis(), clock.trustedStoreMillis()));
    }

    /** A reservation that is meant to be brief would last for as long as the ticks are ahead, so its row beats then. */
    private long until(long tick, long now, boolean brief) {
        return WorkerRow.until(tick, brief && now > clock.storeMillis() + LEAST_CROWDED_MILLIS);
    }

    /** Runs on a store thread. Empty if the number has a new owner, or the tag was stopped or resumed. */
    Optional<WorkerClaim> extend(Permit permit, WorkerClaim claim, long tick) {
        WorkerClaim next = claim.extendedTo(tick);
        lastExtension = System.nanoTime();
        return reserve(permit, terms -> {
            WorkerRows rows = terms.checked();
            if (rows != null
                    && (claim.isTakenIn(rows) || rows.of(claim.row().worker()).isBelow(claim.row()))) {
                return new Attempt.Done<>(Optional.empty());
            }
            return counters.store()
                            .replace(tag.name(), terms.record().generation(), claim.row(), claim.asked(), next.row())
                    ? new Attempt.Done<>(Optional.of(next))
                    : new Attempt.Declined<>();
        });
    }

    /**
     * Runs on a store thread. Empty if the tag was stopped or resumed, or if it is too soon to say whether a number is free.
     *
     * @param former the claim that this node has given up, if any
     * @throws SetupException if no number is free
     */
    Optional<WorkerClaim> claim(Permit permit, @Nullable WorkerClaim former, long lastTick) {
        AtomicBoolean raced = new AtomicBoolean();
        return reserve(permit, terms -> {
            WorkerRows rows = terms.checked();
            if (rows == null) {
                return new Attempt.Declined<>();
            }
            long begin = Math.max(lastTick, counters.layout.tickOf(rows.floor()));
            List<WorkerRow> best = choices(rows, former, Math.max(begin, clock.millis()));
            if (best.isEmpty()) {
                return terms.confirmed() ? noneFree(rows) : new Attempt.Declined<>();
            }
            WorkerRow found =
                    best.get(raced.getAndSet(true) ? ThreadLocalRandom.current().nextInt(best.size()) : 0);
            long after = Math.max(begin, found.until());
            long now = now(after);
            WorkerRow next = found.claimedUntil(until(now + Math.min(CLAIM_MILLIS, counters.headroom / 2), now, true));
            if (!counters.store().claim(tag.name(), terms.record().generation(), rows.floor(), found, next)) {
                return new Attempt.Declined<>();
            }
            unchangedSince.clear();
            Map<Integer, WorkerRow> all = new HashMap<>(rows.byWorker());
            all.put(next.worker(), next);
            boolean crowded = counters.range.isCrowded(new WorkerRows(rows.floor(), all), counters.expired(rows));
            return new Attempt.Done<>(
                    Optional.of(new WorkerClaim(next, after, next.until(), clock.trustedStoreMillis(), crowded)));
        });
    }

    /** If no number is free, a node takes its own former number, or a silent owner's. It then skips the reserved time. */
    private List<WorkerRow> choices(WorkerRows rows, @Nullable WorkerClaim former, long now) {
        List<WorkerRow> best = counters.range.best(rows, counters.expired(rows), now);
        if (!best.isEmpty()) {
            return best;
        }
        if (former != null && !former.isTakenIn(rows) && former.asked() <= clock.limit()) {
            return List.of(rows.of(former.row().worker()));
        }
        return counters.range.beating(rows).stream()
                .filter(row ->
                        System.nanoTime() - unchangedSince.getOrDefault(row, System.nanoTime()) > SILENCE.toNanos())
                .sorted(Comparator.comparingLong(WorkerRow::until))
                .toList();
    }

    /** Watches the beating rows until each has shown a beat, or one has been silent for long enough. */
    private Attempt<Optional<WorkerClaim>> noneFree(WorkerRows rows) {
        List<WorkerRow> beating = counters.range.beating(rows);
        if (unchangedSince.isEmpty()) {
            beating.forEach(row -> unchangedSince.put(row, System.nanoTime()));
        }
        unchangedSince.keySet().retainAll(beating);
        if (unchangedSince.isEmpty()) {
            throw counters.range.allHeld(tag.name(), rows);
        }
        return new Attempt.Done<>(Optional.empty());
    }

    /** A claim has no period, and ends only with the layout's time, which its keeper notices. */
    private Optional<WorkerClaim> reserve(
            Permit permit, Function<Step.Terms<WorkerRows>, Attempt<Optional<WorkerClaim>>> attempt) {
        Step<WorkerRows, Optional<WorkerClaim>> step = new Step<>() {
            @Override
            public Attempt<Optional<WorkerClaim>> attempt(Terms<WorkerRows> terms) {
                return attempt.apply(terms);
            }

            @Override
            public Optional<WorkerClaim> whenFull(long last) {
                return Optional.empty();
            }

            @Override
            public Optional<WorkerClaim> whenPassed(LocalDate later) {
                return Optional.empty();
            }
        };
        return Objects.requireNonNullElse(
                guard.reserve(permit, tag.key(tag.clock().period()), step), Optional.empty());
    }

    /**
     * Begins to free the number from that tick on.
     *
     * @return waits until a second after this call at most, since the reservation ends by itself
     */
    Runnable release(WorkerClaim claim, long lastTick) {
        WorkerRow row = claim.row();
        String purpose = "free worker " + row.worker() + " of tag " + quote(tag.name());
        long deadline = System.nanoTime() + RELEASE_WAIT.toNanos();
        CompletableFuture<Boolean> freed = tag.lane()
                .start(
                        purpose,
                        RELEASE_WAIT,
                        tag.executor().timeout(),
                        () -> counters.store()
                                .replace(
                                        tag.name(),
                                        guard.known().generation(),
                                        row,
                                        claim.asked(),
                                        row.releasedAfter(lastTick)));
        return () -> {
            try {
                tag.lane().await(purpose, freed, Duration.ofNanos(Math.max(0, deadline - System.nanoTime())));
            } catch (IdGenerationException e) {
                tag.executor()
                        .notices()
                        .warn("Could not " + purpose + " on the "
                                + tag.executor().store() + " store. It is free after "
                                + Instant.ofEpochMilli(claim.asked()) + ", with no action needed. Cause: "
                                + reason(Objects.requireNonNullElse(e.getCause(), e)));
            }
        };
    }
}
