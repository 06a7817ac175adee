package dev.idstarter.internal.segment;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.Capacity;
import dev.idstarter.internal.engine.Gate;
import dev.idstarter.internal.engine.Mark;
import dev.idstarter.internal.engine.StopGuard;
import dev.idstarter.internal.engine.TagContext;
import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.engine.Verifier.Check;
import dev.idstarter.internal.segment.SegmentStore.Counter;
import dev.idstarter.internal.segment.SegmentStore.Probe;
import dev.idstarter.internal.segment.SegmentStore.Reading;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One tag's counters in a store with a state record: reserving, opening a period, and telling a lost counter from a new
 * one.
 *
 * <p>Invariant: a counter is created only together with a change of the record that names its period as the newest. So
 * each period's counter is created once, and one that the record names but the store lacks was lost.
 */
final class StoredCounters implements Counters {

    /** What this node knew of a period before it asked. Later knowledge would turn a slow reply into a false alarm. */
    private record Knowledge(LocalDate period, long seen, boolean opened) {}

    private final TagContext tag;
    private final SegmentStore store;
    private final StopGuard guard;
    private final Seen seen;
    private final int step;

    StoredCounters(TagContext tag, SegmentStore store, StopGuard guard, Seen seen, int step) {
        this.tag = tag;
        this.store = store;
        this.guard = guard;
        this.seen = seen;
        this.step = step;
    }

    @Override
    public Reply reserve(Ask ask) {
        LocalDate period = ask.period();
        Capacity capacity = tag.capacity();
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            TagRecord known = guard.known();
            Knowledge before = new Knowledge(period, Math.max(ask.seen(), seen.in(period)), known.hasOpened(period));
            if (!isNew(period, known) && ask.count() <= capacity.highest()) {
                OptionalLong last = store.advance(
                        tag.tag(),
                        suffix(period),
                        known.stops(),
                        before.seen(),
                        capacity.highest() - ask.count(),
                        ask.count());
                if (last.isPresent()) {
                    return new Reserved(Math.max(1, last.getAsLong() - ask.count() + 1), last.getAsLong());
                }
            }
            Reply reply = explain(ask, before);
            if (reply != null) {
                return reply;
            }
        }
        throw TagRecord.declined(tag.tag());
    }

    /** Finds out why the counter did not advance; null if it is worth trying again. */
    private @Nullable Reply explain(Ask ask, Knowledge before) {
        LocalDate period = ask.period();
        Reading reading = read(store, tag.tag(), suffix(period));
        TagRecord record = reading.record();
        if (!review(ask.pass(), List.of(before), reading) || record == null) {
            return new Outdated();
        }
        if (isNew(period, record)) {
            Counter fresh = new Counter(tag.settings().start() - 1, step);
            store.create(
                    record,
                    record.opening(period),
                    suffix(period),
                    fresh,
                    tag.settings().description());
            return null;
        }
        Counter counter = reading.counters().get(suffix(period));
        if (counter == null) {
            return new Moved(Objects.requireNonNull(record.newest()));
        }
        Capacity capacity = tag.capacity();
        if (capacity.isLimitedByColumn()) {
            capacity.update(store.ceiling(counter.value() > capacity.highest() - ask.count()));
        }
        return counter.value() > capacity.highest() - ask.count() ? new TooFew(counter.value()) : null;
    }

    static Reading read(SegmentStore store, String tag, String suffix) {
        return Objects.requireNonNull(
                        store.read(List.of(new Probe(tag, List.of(suffix)))).get(tag))
                .get();
    }

    static boolean isNew(LocalDate period, TagRecord record) {
        LocalDate newest = record.newest();
        return newest == null || period.isAfter(newest);
    }

    /** This tag's part in a round of verification; the first period is the current one. */
    Check<Probe, Supplier<Reading>> check(List<LocalDate> periods, Runnable passed) {
        Gate.Pass pass = tag.gate().pass();
        TagRecord known = guard.known();
        List<Knowledge> before = periods.stream()
                .map(period -> new Knowledge(period, seen.in(period), known.hasOpened(period)))
                .toList();
        Probe probe = new Probe(tag.tag(), periods.stream().map(this::suffix).toList());
        return new Check<>(tag.tag(), probe, reading -> {
            try {
                review(pass, before, reading.get());
                passed.run();
            } catch (SetupException e) {
                guard.refuse(pass, e);
            }
        });
    }

    private boolean review(Gate.Pass pass, List<Knowledge> before, Reading reading) {
        Mark rewound = before.stream()
                .filter(knowledge -> isRewound(knowledge, reading))
                .map(knowledge -> new Mark(knowledge.period(), 0))
                .findFirst()
                .orElse(null);
        if (!guard.review(pass, reading.record(), before.get(0).period(), rewound)) {
            return false;
        }
        for (Knowledge knowledge : before) {
            Counter counter = reading.counters().get(suffix(knowledge.period()));
            if (counter != null) {
                seen.saw(knowledge.period(), counter.value());
                tag.capacity().reached(knowledge.period(), counter.value());
            }
        }
        return true;
    }

    private boolean isRewound(Knowledge before, Reading reading) {
        LocalDate period = before.period();
        Counter counter = reading.counters().get(suffix(period));
        if (counter != null) {
            return counter.value() < before.seen();
        }
        TagRecord record = reading.record();
        boolean existed =
                before.seen() > Seen.NOTHING || before.opened() || (record != null && record.hasOpened(period));
        LocalDate newest = record == null ? null : record.newest();
        boolean retired = newest != null
                && newest.isAfter(period)
                && tag.link().clock().storeMillis() >= tag.settings().endOf(period);
        return existed && !retired;
    }

    private String suffix(LocalDate period) {
        return tag.format().reset().suffix(period);
    }
}
