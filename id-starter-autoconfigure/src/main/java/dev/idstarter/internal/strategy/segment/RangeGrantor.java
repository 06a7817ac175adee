package dev.idstarter.internal.strategy.segment;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerator;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.Gate.Permit;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.strategy.segment.LeaseReply.Status;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Leases one segment tag's ranges to other processes.
 *
 * <p>Invariant: a lease is a reservation like this node's own, under the same guard, and never a part of what this node
 * holds. So ranges rise across all the nodes that lease the tag, and a client can tell a rewind from any of them. What a
 * client says can stop the tag, if the client names these very counters, but it never moves a counter.
 */
public final class RangeGrantor {

    private static final long LARGEST = 10_000_000;

    /** As many as any caller may ask of the route for single IDs. */
    private static final long ALWAYS_ALLOWED = 1000;

    /**
     * What a client has seen of a counter.
     *
     * @param witness null unless the client has found the counter lower; then as {@link #witness} spells it
     */
    public record Seen(long highest, @Nullable String witness) {

        /** Names the counters and their generation, so that a report stops no other tag, and none that was resumed since. */
        public static String witness(String counterId, long generation) {
            return counterId + ":" + generation;
        }
    }

    private final RangeReserver reserver;
    private final SegmentBuffer buffer;
    private final Guard<Map<CounterKey, SegmentCounter>> guard;
    private final TagContext tag;
    private volatile @Nullable String counterId;

    private RangeGrantor(RangeReserver reserver, SegmentBuffer buffer) {
        this.reserver = reserver;
        this.buffer = buffer;
        this.guard = reserver.guard();
        this.tag = guard.tag();
    }

    /** Null unless this is a segment tag with counters of its own, and without a key that would have to travel. */
    public static @Nullable RangeGrantor of(IdGenerator generator) {
        return generator instanceof SegmentIssuer issuer
                        && issuer.buffer.source instanceof RangeReserver reserver
                        && !issuer.format().isScrambled()
                ? new RangeGrantor(reserver, issuer.buffer)
                : null;
    }

    /** The tag's settings for a client. The format includes the widths and prefixes that the tag has had. */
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

    /** Only after a call of {@link #lease}, which names the counters. */
    public String counterId() {
        return Objects.requireNonNull(counterId);
    }

    /**
     * Leases exactly {@code count} numbers, or for 0 only checks the tag. Waits no longer than the timeout.
     *
     * @param asked null for the current period
     * @param seen a counter below it is confirmed on the primary
     * @throws IllegalArgumentException for a request that is refused; nothing has been written
     */
    public LeaseReply lease(@Nullable LocalDate asked, long count, Seen seen) {
        LocalDate current = tag.clock().period();
        LocalDate period = asked != null ? asked : current;
        requireValid(period, count);
        Supplier<LeaseReply> reply = () -> reply(period, current, count, seen);
        // One try only: each may commit, and the client tries again by itself.
        return tag.lane()
                .call(
                        "lease tag " + quote(tag.name()),
                        Duration.ZERO,
                        count == 0 ? reply : () -> tag.reservations().timed(reply));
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

    /** The latest period that any node's clock may be in. */
    private LocalDate latestPeriod() {
        return tag.format()
                .reset()
                .periodOf(tag.clock().dayAt(tag.clock().store().limit()));
    }

    /** Asks again whenever the tag has been resumed meanwhile. */
    private LeaseReply reply(LocalDate period, LocalDate current, long count, Seen seen) {
        identify();
        while (true) {
            Permit permit = tag.gate().permit();
            TagRecord known = guard.known();
            LocalDate earliest = known.since().isAfter(current) ? known.since() : current;
            boolean passed = period.isBefore(earliest);
            LeaseReply reply = count > 0 && !passed && !permit.isShut()
                    ? reserve(new RangeSource.Ask(permit, period, count), known.generation())
                    : check(permit, passed ? earliest : period, passed ? new Seen(0, null) : seen);
            if (reply != null && tag.gate().isCurrent(permit)) {
                return passed && reply.outcome() == Status.CHECKED ? passedTo(earliest, known.generation()) : reply;
            }
            guard.requireInPlace();
            Loss stop = guard.stop();
            if (stop != null) {
                return new LeaseReply(
                        Status.STOPPED,
                        known.generation(),
                        stop.mark().period(),
                        0,
                        stop.mark().number(),
                        stop.what());
            }
            tag.gate().permit().requireOpen();
        }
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
            buffer.saw(ask.period(), range.last());
            return new LeaseReply(Status.LEASED, generation, ask.period(), range.first(), range.last(), "");
        }
        if (reply instanceof RangeSource.TooFew tooFew) {
            return new LeaseReply(Status.EXHAUSTED, generation, ask.period(), 0, tooFew.value(), "");
        }
        return reply instanceof RangeSource.Passed passed ? passedTo(passed.period(), generation) : null;
    }

    /** A client's report of a rewind stops the tag, even if the counter has passed the reported number since. */
    private @Nullable LeaseReply check(Permit permit, LocalDate period, Seen seen) {
        if (Seen.witness(counterId(), guard.known().generation()).equals(seen.witness())
                && !permit.isShut()
                && seen.highest() <= tag.capacity().highest()) {
            guard.stopFor(
                    permit,
                    new Loss(
                            new StopMark(period, seen.highest()),
                            true,
                            "a remote client has found its counter "
                                    + quote(tag.key(period).name()) + " below a number that it had seen"));
            return null;
        }
        LeaseReply reply = check(permit, period, false);
        return reply != null && reply.last() < seen.highest() ? check(permit, period, true) : reply;
    }

    private @Nullable LeaseReply check(Permit permit, LocalDate period, boolean onPrimary) {
        Reading<Map<CounterKey, SegmentCounter>> reading = guard.verify(permit, tag.key(period), onPrimary);
        TagRecord record = reading == null ? null : reading.record();
        if (reading == null || record == null) {
            return null;
        }
        SegmentCounter counter = reading.counters().get(tag.key(period));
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
        String recorded = guard.known().notes().get(TagRecord.COUNTER_ID);
        if (recorded == null) {
            String id = Objects.requireNonNullElseGet(
                    counterId, () -> UUID.randomUUID().toString());
            recorded = Records.update(
                            guard.store().records(),
                            tag.name(),
                            record -> record == null || record.notes().containsKey(TagRecord.COUNTER_ID)
                                    ? record
                                    : record.withNote(TagRecord.COUNTER_ID, id))
                    .map(record -> record.notes().get(TagRecord.COUNTER_ID))
                    .orElse(id);
            guard.verify(true);
        }
        counterId = recorded;
    }
}
