package dev.idstarter.internal.strategy.snowflake;

import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.reason;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.Gate.Permit;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Claims, extends and releases one tag's worker numbers, and decides how far ahead.
 *
 * <p>Invariant: a claim begins above the time of the row that it has replaced, and only the claim's owner changes the row
 * without a new claim. So no two claims share a tick of one worker. Clocks only decide which number is tried.
 */
record WorkerClaims(SnowflakeCounters counters, Guard<WorkerRows> guard, OpenStore store) {

    /** How often a claim is extended within the time that it reserves. */
    static final int EXTENSIONS = 10;

    /** A claim is brief and is extended at once, so that one whose reply is lost does not keep its number for long. */
    private static final long CLAIM_MILLIS = 1000;

    private static final long LEAST_CROWDED_MILLIS = 5000;
    private static final Duration RELEASE_WAIT = Duration.ofSeconds(1);

    /**
     * The tick up to which a claim should be extended now; 0 if it reaches far enough. Where numbers are scarce, a claim
     * reserves no longer than it has lived, so that a process which crashes again and again can't hold them all.
     */
    long due(WorkerClaim claim, long lastTick) {
        long age = counters.clock.storeMillis() - claim.since();
        long ahead =
                Math.min(counters.headroom, claim.crowded() ? Math.max(LEAST_CROWDED_MILLIS, age) : Long.MAX_VALUE);
        long wanted = now(lastTick) + ahead;
        long until = claim.row().until();
        return until > wanted - ahead / EXTENSIONS || until >= counters.layout.lastTick()
                ? 0
                : Math.max(wanted, claim.asked() + 1);
    }

    /** Not before the store's time, or the others would take the number of a node whose clock is behind for free. */
    private long now(long lastTick) {
        return Math.max(lastTick, Math.max(counters.clock.millis(), counters.clock.storeMillis()));
    }

    /** Runs on a store thread. Empty if the number has a new owner, or the tag was stopped or resumed. */
    Optional<WorkerClaim> extend(Permit permit, WorkerClaim claim, long tick) {
        WorkerClaim next = claim.extendedTo(tick);
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            if (counters.store().replace(tag(), guard.known().generation(), claim.row(), claim.asked(), next.row())) {
                return Optional.of(next);
            }
            WorkerRows rows = verified(permit, tries);
            if (rows == null
                    || claim.isTakenIn(rows)
                    || rows.of(claim.row().worker()).isBelow(claim.row())) {
                return Optional.empty();
            }
        }
        throw TagRecord.declined(tag());
    }

    /**
     * Runs on a store thread. Empty if the tag was stopped or resumed.
     *
     * @param former the claim that this node has given up, if any
     * @throws SetupException if no number is free
     */
    Optional<WorkerClaim> claim(Permit permit, @Nullable WorkerClaim former, long lastTick) {
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            WorkerRows rows = verified(permit, tries);
            if (rows == null) {
                return Optional.empty();
            }
            long begin = Math.max(lastTick, counters.layout.tickOf(rows.floor()));
            List<WorkerRow> best = choices(rows, former, Math.max(begin, counters.clock.millis()));
            if (best.isEmpty() && tries > 1) {
                throw counters.range.allHeld(tag(), rows);
            }
            if (!best.isEmpty()) {
                WorkerRow found =
                        best.get(tries == 0 ? 0 : ThreadLocalRandom.current().nextInt(best.size()));
                long after = Math.max(begin, found.until());
                WorkerRow next = found.claimedUntil(now(after) + Math.min(CLAIM_MILLIS, counters.headroom / 2));
                if (counters.store().claim(tag(), guard.known().generation(), rows.floor(), found, next)) {
                    Map<Integer, WorkerRow> all = new HashMap<>(rows.byWorker());
                    all.put(next.worker(), next);
                    boolean crowded =
                            counters.range.isCrowded(new WorkerRows(rows.floor(), all), counters.expired(rows));
                    return Optional.of(
                            new WorkerClaim(next, after, next.until(), counters.clock.storeMillis(), crowded));
                }
            }
        }
        throw TagRecord.declined(tag());
    }

    /** The last resort is to succeed itself, which skips the time that it had reserved: no further than a clock may. */
    private List<WorkerRow> choices(WorkerRows rows, @Nullable WorkerClaim former, long now) {
        List<WorkerRow> best = counters.range.best(rows, counters.expired(rows), now);
        return best.isEmpty() && former != null && !former.isTakenIn(rows) && former.asked() <= counters.clock.limit()
                ? List.of(rows.of(former.row().worker()))
                : best;
    }

    private @Nullable WorkerRows verified(Permit permit, int tries) {
        Reading<WorkerRows> reading = guard.verify(permit, counters.baseline(guard.known()), tries > 1);
        return reading == null ? null : reading.counters();
    }

    /** Frees the number from that tick on. Waits briefly, since the reservation ends by itself. */
    void release(WorkerClaim claim, long lastTick) {
        WorkerRow row = claim.row();
        String purpose = "free worker " + row.worker() + " of tag " + quote(tag());
        Supplier<Boolean> write = () -> counters.store()
                .replace(tag(), guard.known().generation(), row, claim.asked(), row.releasedAfter(lastTick));
        try {
            store.await(purpose, store.start(purpose, write), RELEASE_WAIT);
        } catch (IdGenerationException e) {
            store.executor()
                    .notices()
                    .warn("Could not " + purpose + " on the " + store.name() + " store. It is free after "
                            + Instant.ofEpochMilli(claim.asked()) + ", with no action needed. Cause: "
                            + reason(Objects.requireNonNullElse(e.getCause(), e)));
        }
    }

    private String tag() {
        return guard.tag().name();
    }
}
