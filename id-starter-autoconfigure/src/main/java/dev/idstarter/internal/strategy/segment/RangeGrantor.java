package dev.idstarter.internal.strategy.segment;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerator;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.store.StoreExecutor;
import dev.idstarter.internal.engine.tag.Gate.Permit;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.strategy.segment.LeaseReply.Status;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Leases one segment tag's ranges to other processes.
 *
 * <p>Invariant: a lease is a reservation like this node's own, under the same guard, and never a part of what this node
 * holds. So ranges rise across all the nodes that lease the tag, and a client can tell a rewind from any of them. Nothing
 * that a client says is taken for a fact about the counter.
 */
public final class RangeGrantor {

    private static final long LARGEST = 10_000_000;

    /** As many as any caller may ask of the route for single IDs. */
    private static final long ALWAYS_ALLOWED = 1000;

    private final RangeReserver reserver;
    private final SegmentBuffer buffer;
    private final Guard<Map<CounterKey, SegmentCounter>> guard;
    private final TagContext tag;
    private final RecordStore records;
    private final AtomicInteger waiting = new AtomicInteger();
    private volatile @Nullable String counterId;

    private RangeGrantor(RangeReserver reserver, SegmentBuffer buffer) {
        this.reserver = reserver;
        this.buffer = buffer;
        this.guard = reserver.guard();
        this.tag = guard.tag();
        this.records = reserver.counters().store.records();
    }

    /** Null unless this is a segment tag with a shared record, and without a key that would have to travel. */
    public static @Nullable RangeGrantor of(IdGenerator generator) {
        if (generator instanceof SegmentIssuer issuer
                && issuer.buffer.source instanceof RangeReserver reserver
                && reserver.counters().store.records().isShared()
                && !issuer.format().isScrambled()) {
            RangeGrantor lessor = new RangeGrantor(reserver, issuer.buffer);
            lessor.records.requireDetails("id-starter.web.ranges");
            return lessor;
        }
        return null;
    }

    /** With the widths and prefixes that the tag has had. */
    public TagSettings settings() {
        TagSettings own = reserver.counters().settings;
        return new TagSettings(tag.format(), false, false, own.zone(), own.start(), null, false);
    }

    public long storeMillis() {
        return tag.clock().store().storeMillis();
    }

    /** A hundredth of a period's numbers, so that one request can't use up a tag. */
    public long largestLease() {
        return Math.max(ALWAYS_ALLOWED, Math.min(LARGEST, tag.capacity().size() / 100));
    }

    /** Known once there has been a reply. */
    public String counterId() {
        return Objects.requireNonNull(counterId);
    }

    /**
     * Leases exactly {@code count} numbers, or for 0 only checks the tag. Waits no longer than the timeout.
     *
     * @param asked null for the current period
     * @param seen the highest value that the client has seen. A lower one is confirmed on the primary
     * @throws IllegalArgumentException for a request that is refused; nothing has been written
     */
    public LeaseReply lease(@Nullable LocalDate asked, long count, long seen) {
        LocalDate current = tag.clock().period();
        LocalDate period = asked != null ? asked : current;
        requireValid(period, count);
        CompletableFuture<Supplier<LeaseReply>> answer = new CompletableFuture<>();
        try {
            tag.callers().admit(waiting.getAndIncrement());
            tag.reservations()
                    .attempt(
                            // A client that has had no answer is not there to take a range.
                            () -> answer.isDone()
                                    ? Optional.<LeaseReply>empty()
                                    : Optional.of(reply(period, current, count, seen)),
                            outcome -> ended(outcome, count, answer),
                            late -> {});
            return tag.callers().await(answer, () -> {});
        } finally {
            waiting.decrementAndGet();
        }
    }

    private void requireValid(LocalDate period, long count) {
        Reset reset = tag.format().reset();
        if (count < 0 || count > largestLease()) {
            throw new IllegalArgumentException("A lease of tag " + quote(tag.name()) + " is at most "
                    + grouped(largestLease()) + " numbers, but count is " + count + ".");
        }
        if (!period.equals(reset.periodOf(period))) {
            throw new IllegalArgumentException("Tag " + quote(tag.name()) + " has reset " + reset + ", so " + period
                    + " is not the first day of a period. That of its period is " + reset.periodOf(period) + ".");
        }
        LocalDate latest = latestPeriod();
        if (count > 0 && period.isAfter(reset.after(latest))) {
            throw new IllegalArgumentException("The period " + period + " of tag " + quote(tag.name())
                    + " is more than one ahead of the store's " + latest + ". Correct the client's clock.");
        }
    }

    /** The latest that any node's clock may be in. */
    private LocalDate latestPeriod() {
        return tag.format()
                .reset()
                .periodOf(tag.clock().dayAt(tag.clock().store().limit()));
    }

    private void ended(
            StoreExecutor.Outcome<Optional<LeaseReply>> outcome,
            long count,
            CompletableFuture<Supplier<LeaseReply>> answer) {
        Optional<LeaseReply> reply = outcome.value();
        if (count > 0 && (reply == null || reply.isPresent())) {
            tag.reservations().record(outcome);
        }
        answer.complete(() -> Objects.requireNonNullElse(reply, Optional.<LeaseReply>empty())
                .orElseThrow(() -> unavailable(outcome.failure())));
    }

    private LeaseReply reply(LocalDate period, LocalDate current, long count, long seen) {
        identify();
        LocalDate earliest =
                guard.known().since().isAfter(current) ? guard.known().since() : current;
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            Permit permit = tag.gate().permit();
            long generation = guard.known().generation();
            boolean passed = period.isBefore(earliest);
            LeaseReply reply = count > 0 && !passed && !permit.isShut()
                    ? reserve(new RangeSource.Ask(permit, period, count), generation)
                    : check(permit, passed ? earliest : period, passed ? 0 : seen);
            if (reply != null && tag.gate().isCurrent(permit)) {
                return passed && reply.outcome() == Status.CHECKED ? passedTo(earliest, generation) : reply;
            }
            guard.requireInPlace();
            Loss stop = guard.stop();
            if (stop != null) {
                return new LeaseReply(
                        Status.STOPPED,
                        generation,
                        stop.mark().period(),
                        0,
                        stop.mark().number(),
                        stop.what());
            }
            tag.gate().permit().requireOpen();
        }
        throw TagRecord.declined(tag.name());
    }

    /** Null if the tag was stopped or resumed meanwhile. */
    private @Nullable LeaseReply reserve(RangeSource.Ask ask, long generation) {
        LocalDate latest = latestPeriod();
        for (LocalDate before : List.of(tag.clock().period(), latest)) {
            // A period that is skipped can't be opened later, and every node would take its date from the future.
            if (ask.period().isAfter(latest) && guard.known().isNew(before)) {
                reserver.reserve(new RangeSource.Ask(ask.permit(), before, 1));
            }
        }
        RangeSource.Reply reply = reserver.reserve(ask);
        if (reply instanceof RangeSource.Reserved range) {
            if (tag.gate().isCurrent(ask.permit())) {
                buffer.saw(ask.period(), range.last());
            }
            return new LeaseReply(Status.LEASED, generation, ask.period(), range.first(), range.last(), "");
        }
        if (reply instanceof RangeSource.TooFew tooFew) {
            return new LeaseReply(Status.EXHAUSTED, generation, ask.period(), 0, tooFew.value(), "");
        }
        return reply instanceof RangeSource.Passed passed ? passedTo(passed.period(), generation) : null;
    }

    private @Nullable LeaseReply check(Permit permit, LocalDate period, long seen) {
        LeaseReply reply = check(permit, period, false);
        return reply != null && reply.last() < seen ? check(permit, period, true) : reply;
    }

    private @Nullable LeaseReply check(Permit permit, LocalDate period, boolean onPrimary) {
        SegmentCounters counters = reserver.counters();
        Reading<Map<CounterKey, SegmentCounter>> reading =
                guard.verify(permit, counters.baseline(guard.known(), List.of(period)), onPrimary);
        TagRecord record = reading == null ? null : reading.record();
        if (reading == null || record == null) {
            return null;
        }
        SegmentCounter counter = reading.counters().get(counters.key(period));
        return counter == null && !record.isNew(period)
                ? passedTo(Objects.requireNonNull(record.newest()), record.generation())
                : new LeaseReply(
                        Status.CHECKED, record.generation(), period, 0, counter == null ? 0 : counter.value(), "");
    }

    private static LeaseReply passedTo(LocalDate period, long generation) {
        return new LeaseReply(Status.PASSED, generation, period, 0, 0, "");
    }

    /** Names the counters when they are first leased, and again if a restored record has lost the name. */
    private void identify() {
        TagRecord record = guard.known();
        for (int tries = 0; record != null && tries < TagRecord.MOST_TRIES; tries++) {
            String recorded = record.notes().get(TagRecord.COUNTER_ID);
            if (recorded != null) {
                counterId = recorded;
                if (tries > 0) {
                    guard.verify(true);
                }
                return;
            }
            if (tries > 0) {
                String id = Objects.requireNonNullElseGet(
                        counterId, () -> UUID.randomUUID().toString());
                records.replace(record, record.withNote(TagRecord.COUNTER_ID, id));
            }
            record = records.record(tag.name());
        }
        if (counterId == null) {
            throw unavailable(null);
        }
    }

    private StoreUnavailableException unavailable(@Nullable Throwable cause) {
        return new StoreUnavailableException("Tag " + quote(tag.name()) + " could not be leased.", cause);
    }
}
