package dev.idstarter.internal.strategy.segment;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Counters;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdFormat;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One segment tag's counters: opening a period, and telling a lost counter from a new one.
 *
 * <p>Invariant: a counter is created at {@code start} only together with a change of the record that names its period as
 * the newest. So each period begins once, and a counter that the record names but the store lacks was lost.
 */
final class SegmentCounters implements Counters<Map<CounterKey, SegmentCounter>> {

    private static final String TABLE = "table";

    final HighestSeen seen = new HighestSeen();
    final TagSettings settings;
    final OpenStore store;
    private final SegmentStrategy strategy;
    private final SegmentStore counterStore;
    private final TagClock clock;
    private volatile boolean inspected;
    private volatile int step;
    private volatile @Nullable SegmentBuffer buffer;

    SegmentCounters(SegmentStrategy strategy, TagSettings settings, OpenStore store, SegmentStore counterStore) {
        this.strategy = strategy;
        this.settings = settings;
        this.store = store;
        this.counterStore = counterStore;
        this.clock = settings.clock(store.executor());
        this.step = strategy.stepOr(null);
    }

    @Override
    public SegmentStore store() {
        return counterStore;
    }

    CounterKey key(LocalDate period) {
        return settings.key(period);
    }

    @Override
    public List<CounterKey> keys(LocalDate period) {
        return List.of(key(period));
    }

    @Override
    public Plan plan(Reading<Map<CounterKey, SegmentCounter>> found, @Nullable LocalDate period) {
        IdFormat format = strategy.format(settings);
        RecordedSettings own = RecordedSettings.of(SegmentStrategy.NAME, format, 0);
        TagRecord stored = found.record();
        TagRecord record = inThisTable(stored != null ? stored.admitting(own) : adopted(own));
        if (period == null || record.mark() != null || !record.isNew(period)) {
            return new Plan(format, own, record, store.records()::replace);
        }
        return new Plan(format, own, record.withPeriod(period), (expected, next) -> create(expected, next, period, 0));
    }

    private TagRecord adopted(RecordedSettings own) {
        if (!inspected) {
            inspect();
            inspected = true;
        }
        return TagRecord.of(settings.tag(), own);
    }

    private void inspect() {
        CounterKey current = key(clock.period());
        Map<String, Long> counters = counterStore.inspect(settings, current);
        counters.forEach((suffix, value) -> {
            if (suffix.length() != current.suffix().length() && value > 0) {
                throw new SetupException(
                        "Tag " + quote(settings.tag()) + " has reset " + settings.reset()
                                + ", but the store has its counter " + quote(settings.tag() + suffix)
                                + " of another reset. A new counter would begin again at " + settings.start() + ".",
                        "Set " + property(settings.tag(), "reset") + " to go on with that counter"
                                + (suffix.isEmpty() ? " (never)" : "") + ", or add a new tag with another prefix.");
            }
        });
        if (counters.isEmpty()) {
            settings.requireCreatable(store.name());
        }
    }

    /** A node on another table would open the next period there, and the others would find no counter for it. */
    private TagRecord inThisTable(TagRecord record) {
        String recorded = record.notes().get(TABLE);
        String table = counterStore.table();
        if (Objects.equals(recorded, table) || !store.records().keepsDetails()) {
            return record;
        }
        LocalDate newest = record.newest();
        if (newest == null || !read(List.of(key(newest))).isEmpty()) {
            return record.withNote(TABLE, table);
        }
        if (recorded == null) {
            return record;
        }
        throw new SetupException(
                "Tag " + quote(settings.tag()) + " is in use with the table " + recorded + ", but this node has "
                        + table + ", which lacks its counter.",
                "Correct id-starter.jdbc.segment-table, or copy the tag's rows while no node runs.");
    }

    private Map<CounterKey, SegmentCounter> read(List<CounterKey> keys) {
        return counterStore.read(new Probe(settings.tag(), keys), true).get().counters();
    }

    /** Writes the record and, unless it exists, the period's counter, which then goes on above {@code floor}. */
    boolean create(@Nullable TagRecord expected, TagRecord next, LocalDate period, long floor) {
        SegmentCounter fresh = new SegmentCounter(Math.max(floor, settings.start() - 1), step);
        return counterStore.create(expected, next, key(period), fresh, settings.description());
    }

    @Override
    public Issuer open(
            TagContext tag, Guard<Map<CounterKey, SegmentCounter>> guard, Map<CounterKey, SegmentCounter> found) {
        found.values().forEach(counter -> step = strategy.stepOr(counter.step()));
        SegmentIssuer issuer = strategy.issuer(tag, settings, step, new RangeReserver(this, guard), seen);
        buffer = issuer.buffer;
        return issuer;
    }

    @Override
    public Baseline<Map<CounterKey, SegmentCounter>> baseline(TagRecord known) {
        return baseline(known, Objects.requireNonNull(buffer).periods());
    }

    /** For these periods, of which the first is the current one. */
    Baseline<Map<CounterKey, SegmentCounter>> baseline(TagRecord known, List<LocalDate> periods) {
        List<CounterKey> keys = periods.stream().map(this::key).toList();
        Map<LocalDate, Long> before = seen.all();
        return new Baseline<>() {
            @Override
            public List<CounterKey> keys() {
                return keys;
            }

            @Override
            public @Nullable Loss lossIn(Reading<Map<CounterKey, SegmentCounter>> reading) {
                return keys.stream()
                        .map(key -> lossOf(key, before.getOrDefault(key.period(), HighestSeen.NOTHING), known, reading))
                        .filter(Objects::nonNull)
                        .min(Comparator.comparing(loss -> !loss.witnessed()))
                        .orElse(null);
            }

            @Override
            public StopMark lowestStopMark(Map<CounterKey, SegmentCounter> counters) {
                return new StopMark(periods.get(0), 0);
            }

            @Override
            public void accept(Map<CounterKey, SegmentCounter> counters) {
                counters.forEach(
                        (key, counter) -> Objects.requireNonNull(buffer).saw(key.period(), counter.value()));
            }
        };
    }

    private @Nullable Loss lossOf(
            CounterKey key, long before, TagRecord known, Reading<Map<CounterKey, SegmentCounter>> reading) {
        LocalDate period = key.period();
        SegmentCounter counter = reading.counters().get(key);
        if (counter != null) {
            return counter.value() >= before
                    ? null
                    : new Loss(
                            new StopMark(period, 0),
                            true,
                            "its counter " + quote(key.name()) + " was set back to " + grouped(counter.value()));
        }
        TagRecord record = reading.record();
        boolean witnessed = before > HighestSeen.NOTHING;
        boolean existed = witnessed || known.hasOpened(period) || (record != null && record.hasOpened(period));
        LocalDate newest = record == null ? null : record.newest();
        boolean retired =
                newest != null && newest.isAfter(period) && clock.store().storeMillis() >= clock.endOf(period);
        return existed && !retired
                ? new Loss(new StopMark(period, 0), witnessed, "its counter " + quote(key.name()) + " is missing")
                : null;
    }

    @Override
    public Map<LocalDate, Long> highestSeen() {
        return seen.all();
    }

    /** A reservation under way expects the value that it last read, so one more number defeats it. */
    @Override
    public SortedMap<LocalDate, Long> highestStored(TagRecord record, boolean seal) {
        List<CounterKey> keys = Stream.of(record.previous(), record.newest())
                .filter(Objects::nonNull)
                .map(this::key)
                .toList();
        Map<CounterKey, SegmentCounter> counters = read(keys);
        if (seal) {
            long most = counterStore.ceiling(false).highest();
            counters.forEach((key, counter) -> counterStore.raise(key, Math.min(most - 1, counter.value()) + 1));
            counters = read(keys);
        }
        SortedMap<LocalDate, Long> highest = new TreeMap<>();
        counters.forEach((key, counter) -> highest.put(key.period(), counter.value()));
        return highest;
    }

    @Override
    public void raise(LocalDate day, long number) {
        LocalDate period = settings.reset().periodOf(day);
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            TagRecord record = store.records().record(settings.tag());
            if (record != null && create(record, record.withPeriod(period), period, number)) {
                counterStore.raise(key(period), number);
                return;
            }
        }
        throw TagRecord.declined(settings.tag());
    }

    @Override
    public String resumeSteps(StopMark mark) {
        return counterStore.resumeSteps(key(mark.period()));
    }
}
