package dev.idstarter.internal.remote;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.record.FormatHistory;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.tag.SeenCounters;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.strategy.segment.LeaseReply;
import dev.idstarter.internal.strategy.segment.LeaseReply.Status;
import dev.idstarter.internal.strategy.segment.RangeGrantor.Seen;
import dev.idstarter.internal.strategy.segment.SegmentStrategy;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What this client knows of one tag, against which each reply is checked.
 *
 * <p>Invariant: a reply is used only if it comes from the counters that start-up found, and shows them no lower than any
 * reply had before the request was sent. A server with other counters counts as stopped. So does one that has shown them
 * lower, until its tag has been resumed, even if its counter overtakes: it is on a restored database, or on a copy.
 */
final class RemoteTag {

    /** Each new generation makes the tag drop what it holds and ask again at once. No operator causes so many in a row. */
    private static final int MOST_CHANGES_IN_A_ROW = 3;

    /** The generation that a server last reported, and how many replies in a row have each changed it. */
    private record ReportedGeneration(long value, int changes) {
        ReportedGeneration then(ReportedGeneration next) {
            return next.value == value ? next : new ReportedGeneration(next.value, changes + 1);
        }
    }

    private final RangeResponse first;
    private final TagRecord record;
    private final SeenCounters seen = new SeenCounters();
    private final Map<ServerEndpoint, LeaseReply> setBack = new ConcurrentHashMap<>();
    private final Map<ServerEndpoint, ReportedGeneration> generations = new ConcurrentHashMap<>();
    private volatile long largestLease;
    private volatile @Nullable String mismatch;

    RemoteTag(RangeResponse first) {
        this.first = first;
        this.record = recordOf(first);
        this.largestLease = first.largestLease();
    }

    TagSettings settings() {
        return first.settings();
    }

    /** The sentence that says why a server is known not to share the counters; null while all servers do. */
    @Nullable
    String mismatch() {
        return mismatch;
    }

    /** The record as far as a client needs it. */
    static TagRecord recordOf(RangeResponse response) {
        IdFormat format = response.settings().format();
        RecordedSettings own = RecordedSettings.of(SegmentStrategy.NAME, format, 0);
        return FormatHistory.recorded(TagRecord.of(format.tag(), own), own, format)
                .withNote(TagRecord.COUNTER_ID, response.counterId());
    }

    TagRecord record(LeaseReply reply) {
        return reply.outcome() == Status.STOPPED
                ? record.withMark(new StopMark(reply.period(), reply.last()), reply.generation())
                        .withStopCause(reply.reason())
                : record.withMark(null, reply.generation());
    }

    /**
     * Asks for up to {@code count} numbers, or with 0 for the counter's value.
     *
     * @param witness whether to tell the server of a counter that is set back, so that it stops the tag for all its
     *     clients. Not at start-up, when it may be the other server that is the wrong one
     */
    RangeResponse ask(ServerEndpoint server, LocalDate period, long count, boolean witness)
            throws InterruptedException {
        long before = seen.highest(settings().key(period));
        long size = Math.min(count, largestLease);
        LeaseReply earlier = setBack.get(server);
        RangeResponse response =
                server.ask(first.settings().tag(), period, earlier == null ? size : 0, new Seen(before, null));
        LeaseReply reply = response.lease();
        if (!response.counterId().equals(first.counterId())) {
            // The first database may be lost, and this one lease anew what is held here.
            String what = server
                    + " is on another database than the first server that answered: its counter-id for tag "
                    + quote(record.tag()) + " is " + quote(response.counterId()) + ", not " + quote(first.counterId());
            mismatch = what + ".";
            return response.with(
                    new LeaseReply(Status.STOPPED, reply.generation(), period, 0, Math.max(0, before), what));
        }
        if (reply.outcome() == Status.STOPPED) {
            if (witness && reply.period().equals(period) && reply.last() < before) {
                report(server, period, before, reply.generation());
            }
            return earlier != null ? response.with(earlier) : response;
        }
        requireSteady(server, reply);
        if (earlier != null) {
            if (earlier.generation() == reply.generation()) {
                if (witness) {
                    report(server, earlier.period(), earlier.last(), reply.generation());
                }
                return response.with(earlier);
            }
            setBack.remove(server, earlier);
            return ask(server, period, count, witness);
        }
        requireAnswer(server, reply, period, size);
        requireNearPeriod(server, response, period);
        long value = reply.outcome() == Status.LEASED ? reply.first() - 1 : reply.last();
        if (reply.outcome().showsCounter() && value < before) {
            String what = "its counter on " + server + " stands at " + grouped(value) + ", below the " + grouped(before)
                    + " that this node has seen (that server is on a restored database, or on a copy)";
            LeaseReply stop = new LeaseReply(Status.STOPPED, reply.generation(), period, 0, before, what);
            setBack.put(server, stop);
            mismatch = what + ".";
            if (witness) {
                report(server, period, before, reply.generation());
            }
            return response.with(stop);
        }
        if (reply.outcome().showsCounter()) {
            seen.saw(settings().key(period), reply.last());
        }
        largestLease = response.largestLease();
        return response;
    }

    private void report(ServerEndpoint server, LocalDate period, long highest, long generation)
            throws InterruptedException {
        try {
            server.ask(record.tag(), period, 0, new Seen(highest, Seen.witness(first.counterId(), generation)));
        } catch (NoReplyException e) {
            // The next check reports it again. A server of release 0.2 refuses the report, and this node stops alone.
        }
    }

    private void requireSteady(ServerEndpoint server, LeaseReply reply) {
        if (generations
                        .merge(server, new ReportedGeneration(reply.generation(), 0), ReportedGeneration::then)
                        .changes()
                > MOST_CHANGES_IN_A_ROW) {
            throw server.failure("reports another count of stops in each reply", false);
        }
    }

    /** A tag never goes back to an earlier period, and no server leases in one that is this far ahead of its store's time. */
    private void requireNearPeriod(ServerEndpoint server, RangeResponse response, LocalDate asked) {
        Reset reset = settings().reset();
        LocalDate today = LocalDate.ofInstant(
                Instant.ofEpochMilli(response.time()), settings().zone());
        LocalDate current = reset.periodOf(today.isAfter(asked) ? today : asked);
        LocalDate named = response.lease().period();
        if (!named.equals(asked) && named.isAfter(reset.after(reset.after(current)))) {
            throw server.failure(
                    "said to go on to the period " + named + ", though its store's date is " + today, false);
        }
    }

    private static void requireAnswer(ServerEndpoint server, LeaseReply reply, LocalDate period, long count) {
        boolean fits = switch (reply.outcome()) {
            case LEASED -> reply.first() > 0 && count > 0 && reply.last() - reply.first() == count - 1;
            case CHECKED -> count == 0;
            default -> true;
        };
        if (!fits
                || (reply.outcome() == Status.PASSED
                        ? !reply.period().isAfter(period)
                        : !reply.period().equals(period))) {
            throw server.failure("was asked for " + count + " numbers of " + period + ", but answered " + reply, false);
        }
    }
}
