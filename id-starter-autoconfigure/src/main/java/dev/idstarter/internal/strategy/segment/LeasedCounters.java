package dev.idstarter.internal.strategy.segment;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.engine.guard.Counters;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.TagContext;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One segment tag whose counters another node keeps. Nothing is created, raised or judged here. */
final class LeasedCounters implements Counters<Map<CounterKey, SegmentCounter>> {

    private final HighestSeen seen = new HighestSeen();
    private final SegmentStrategy strategy;
    private final TagSettings settings;
    private final LeaseStore leases;
    private volatile @Nullable SegmentBuffer buffer;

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
    public List<CounterKey> keys(LocalDate period) {
        return List.of(settings.key(period));
    }

    @Override
    public Plan plan(Reading<Map<CounterKey, SegmentCounter>> found, @Nullable LocalDate period) {
        TagRecord record = Objects.requireNonNull(found.record());
        return new Plan(settings.format(), record.shape(), record, (expected, next) -> true);
    }

    @Override
    public Issuer open(
            TagContext tag, Guard<Map<CounterKey, SegmentCounter>> guard, Map<CounterKey, SegmentCounter> found) {
        SegmentIssuer issuer = strategy.issuer(tag, settings, strategy.stepOr(null), ask -> lease(guard, ask), seen);
        buffer = issuer.buffer;
        return issuer;
    }

    private RangeSource.Reply lease(Guard<?> guard, RangeSource.Ask ask) {
        LeaseReply reply = leases.lease(settings.key(ask.period()), ask.count());
        if (reply.outcome() == LeaseReply.Status.STOPPED
                || reply.generation() != guard.known().generation()) {
            guard.verify(true);
            if (guard.tag().gate().isCurrent(ask.permit())) {
                // As a failure, so that the next lease comes after a pause.
                throw new StoreUnavailableException(
                        "The servers of tag " + quote(settings.tag()) + " disagree on whether it is or was stopped. "
                                + reply.reason(),
                        null);
            }
            return new RangeSource.Outdated();
        }
        long highest = guard.tag().capacity().highest();
        if (reply.outcome() == LeaseReply.Status.LEASED) {
            return RangeSource.upTo(highest, reply.first(), reply.last());
        }
        if (reply.outcome() == LeaseReply.Status.PASSED) {
            return new RangeSource.Passed(reply.period());
        }
        if (reply.last() > highest - ask.count()) {
            return new RangeSource.TooFew(reply.last());
        }
        throw new SequenceExhaustedException("Tag " + quote(settings.tag()) + " has too few numbers left above "
                + grouped(reply.last()) + " on its server, whose digits or column allow fewer than this node expects."
                + " The server's log says what to raise.");
    }

    @Override
    public Baseline<Map<CounterKey, SegmentCounter>> baseline(TagRecord known) {
        SegmentBuffer open = Objects.requireNonNull(buffer);
        List<CounterKey> keys = open.periods().stream().map(settings::key).toList();
        return new Baseline<>() {
            @Override
            public List<CounterKey> keys() {
                return keys;
            }

            @Override
            public @Nullable Loss lossIn(Reading<Map<CounterKey, SegmentCounter>> reading) {
                return null;
            }

            @Override
            public StopMark lowestStopMark(Map<CounterKey, SegmentCounter> counters) {
                return new StopMark(keys.get(0).period(), 0);
            }

            @Override
            public void accept(Map<CounterKey, SegmentCounter> counters) {
                counters.forEach((key, counter) -> open.saw(key.period(), counter.value()));
            }
        };
    }

    @Override
    public Map<LocalDate, Long> highestSeen() {
        return seen.all();
    }

    @Override
    public SortedMap<LocalDate, Long> highestStored(TagRecord record, boolean seal) {
        return new TreeMap<>(seen.all());
    }

    @Override
    public void raise(LocalDate day, long number) {
        throw new IdGenerationException(
                "Tag " + quote(settings.tag()) + " has store remote. " + resumeSteps(new StopMark(day, number)));
    }

    @Override
    public String resumeSteps(StopMark mark) {
        return "On one of the tag's servers, call idsresume with this tag and its highest ID, or follow the steps in its"
                + " log. This node then goes on by itself. If the server finds nothing to resume, restart this node.";
    }
}
