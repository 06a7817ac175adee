package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.strategy.segment.RangeSource.Ask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lets the first reservations of many tags share a commit. A tag that gets no range here reserves its own when it starts. */
final class Prefill {

    /** Fewer are as quick side by side. */
    private static final int FEWEST = 10;

    private static final int MOST = 100;

    /** What the reservations of one commit have in common. */
    private record Terms(SegmentStore store, long generation, long highest, long count) {}

    private record First(SegmentBuffer buffer, Ask ask, CounterKey key, long seen) {}

    private final Map<Terms, List<First>> alike = new LinkedHashMap<>();

    /** Runs on a store thread, before the buffers start. */
    static void fill(List<SegmentBuffer> buffers) {
        Prefill prefill = new Prefill();
        buffers.forEach(prefill::add);
        prefill.alike.forEach((terms, tags) -> {
            for (int from = 0; from + FEWEST <= tags.size(); from += MOST) {
                reserve(terms, tags.subList(from, Math.min(tags.size(), from + MOST)));
            }
        });
    }

    private void add(SegmentBuffer buffer) {
        Ask ask = buffer.firstAsk();
        if (buffer.source instanceof RangeReserver reserver && !ask.permit().isShut() && ask.count() > 0) {
            SegmentCounters counters = reserver.counters();
            TagRecord known = reserver.guard().known();
            long highest = reserver.guard().tag().capacity().highest();
            if (!ask.period().isBefore(known.since()) && !known.isNew(ask.period())) {
                alike.computeIfAbsent(
                                new Terms(counters.store(), known.generation(), highest, ask.count()),
                                terms -> new ArrayList<>())
                        .add(new First(buffer, ask, counters.key(ask.period()), counters.seen.in(ask.period())));
            }
        }
    }

    private static void reserve(Terms terms, List<First> tags) {
        long began = System.nanoTime();
        Map<CounterKey, Long> seen = new HashMap<>();
        tags.forEach(tag -> seen.put(tag.key(), tag.seen()));
        Map<CounterKey, Long> advanced =
                terms.store().advanceAll(seen, terms.generation(), terms.highest() - terms.count(), terms.count());
        long nanos = System.nanoTime() - began;
        for (First tag : tags) {
            Long last = advanced.get(tag.key());
            if (last != null) {
                tag.buffer().filled(tag.ask(), tag.ask().endingAt(last, terms.highest()), nanos);
            }
        }
    }
}
