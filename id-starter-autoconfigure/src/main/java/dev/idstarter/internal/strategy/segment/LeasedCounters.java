package dev.idstarter.internal.strategy.segment;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.engine.guard.Attempt;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Recovery;
import dev.idstarter.internal.engine.guard.Setup;
import dev.idstarter.internal.engine.guard.Step.Terms;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.SeenCounters;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.strategy.segment.LeaseReply.Status;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One segment tag whose counters another party keeps: a range server, or the application. Nothing is created or raised here. */
final class LeasedCounters implements Setup<Map<CounterKey, SegmentCounter>>, Recovery {

    private final SeenCounters seen = new SeenCounters();
    private final SegmentStrategy strategy;
    private final TagSettings settings;
    private final LeaseStore leases;

    LeasedCounters(SegmentStrategy strategy, TagSettings settings, LeaseStore leases) {
        this.strategy = strategy;
        this.settings = settings;
        this.leases = leases;
    }

    @Override
    public LeaseStore store() {
        return leases;
    }

    @Override
    public Recovery recovery() {
        return this;
    }

    @Override
    public List<CounterKey> keys(LocalDate period) {
        return List.of(settings.key(period));
    }

    @Override
    public Plan plan(Reading<Map<CounterKey, SegmentCounter>> found, @Nullable LocalDate period) {
        IdFormat format = strategy.format(settings);
        RecordedSettings own = RecordedSettings.of(SegmentStrategy.NAME, format, 0);
        TagRecord record = Objects.requireNonNullElseGet(found.record(), () -> TagRecord.of(settings.tag(), own));
        return new Plan(format, own, record, (expected, next) -> true);
    }

    /** A rewind shows in a range that is too low, or in the other party's record, and never in a reading's counters. */
    @Override
    public Opened<Map<CounterKey, SegmentCounter>> open(
            Guard<Map<CounterKey, SegmentCounter>> guard, Map<CounterKey, SegmentCounter> found) {
        SegmentIssuer issuer = strategy.issuer(
                guard.tag(), settings, strategy.stepOr(null), ask -> new Lease(ask).run(guard, ask), seen);
        return new Opened<>(
                issuer, new SegmentWatch(guard.tag(), issuer.buffer, seen, (reading, key, before, known) -> null));
    }

    private final class Lease implements RangeSource.RangeStep {
        private final CounterKey key;
        private final long count;
        private String whyStopped = "";

        Lease(RangeSource.Ask ask) {
            this.key = settings.key(ask.period());
            this.count = ask.count();
        }

        @Override
        public Attempt<RangeSource.Reply> attempt(Terms<Map<CounterKey, SegmentCounter>> terms) {
            if (terms.checked() != null) {
                // As a failure, so that the next lease comes after a pause.
                throw new StoreUnavailableException(
                        "The servers of tag " + quote(key.tag()) + " disagree on whether it is or was stopped. "
                                + whyStopped,
                        null);
            }
            long before = seen.highest(key);
            LeaseReply reply = leases.lease(key, count);
            if (reply.outcome() == Status.STOPPED
                    || reply.generation() != terms.record().generation()) {
                whyStopped = reply.reason();
                return new Attempt.Declined<>();
            }
            if (reply.outcome() == Status.PASSED) {
                return new Attempt.Passed<>(reply.period());
            }
            if (reply.outcome() == Status.LEASED && reply.first() <= before) {
                return new Attempt.Behind<>(SegmentCounters.setBack(key, reply.first() - 1));
            }
            if (reply.outcome() == Status.LEASED && reply.first() <= terms.highest()) {
                return new Attempt.Done<>(
                        new RangeSource.Reserved(reply.first(), Math.min(terms.highest(), reply.last())));
            }
            if (reply.last() > terms.highest() - count) {
                return new Attempt.Full<>(reply.last());
            }
            throw new SequenceExhaustedException("Tag " + quote(key.tag()) + " has too few numbers left above "
                    + grouped(reply.last())
                    + " on its server, whose width or column allows fewer than this node expects."
                    + " The server's log says what to raise.");
        }
    }

    @Override
    public SortedMap<LocalDate, Long> highestStored(TagRecord record, boolean seal) {
        return new TreeMap<>(seen.byPeriod());
    }

    @Override
    public void raise(LocalDate day, long number) {
        throw new IdGenerationException(
                "The counter of tag " + quote(settings.tag()) + " can't be raised from this node.");
    }

    @Override
    public boolean canBeRaised() {
        return false;
    }

    @Override
    public String resumeSteps(TagRecord record, StopMark mark, String findN) {
        return leases.resumeSteps(settings.key(mark.period()), findN);
    }
}
