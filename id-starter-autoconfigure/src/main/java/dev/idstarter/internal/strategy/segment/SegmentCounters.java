package dev.idstarter.internal.strategy.segment;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Recovery;
import dev.idstarter.internal.engine.guard.Setup;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.SeenCounters;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.format.IdFormat;
import java.time.LocalDate;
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
final class SegmentCounters implements Setup<Map<CounterKey, SegmentCounter>>, Recovery {

    final SeenCounters seen = new SeenCounters();
    final TagSettings settings;
    private final OpenStore store;
    private final SegmentStrategy strategy;
    private final SegmentStore counterStore;
    private final TagClock clock;
    private volatile boolean inspected;
    private volatile int step;

    SegmentCounters(SegmentStrategy strategy, TagSettings settings, OpenStore store, SegmentStore counterStore) {
        this.strategy = strategy;
        this.settings = settings;
        this.store = store;
        this.counterStore = counterStore;
        this.clock = TagClock.of(settings, store.executor());
        this.step = strategy.stepOr(null);
    }

    @Override
    public SegmentStore store() {
        return counterStore;
    }

    @Override
    public Recovery recovery() {
        return this;
    }

    private CounterKey key(LocalDate period) {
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
        TagRecord record = inThisTable(stored != null ? stored.requireSameCounting(own) : adopted(own));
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
        String recorded = record.notes().get(TagRecord.TABLE);
        String table = counterStore.table();
        if (Objects.equals(recorded, table)) {
            return record;
        }
        LocalDate newest = record.newest();
        if (newest == null || !read(List.of(key(newest))).isEmpty()) {
            return record.withNote(TagRecord.TABLE, table);
        }
        if (recorded == null) {
            return record;
        }
        throw record.inAnotherTable(table, "segment-table");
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
    public Opened<Map<CounterKey, SegmentCounter>> open(
            Guard<Map<CounterKey, SegmentCounter>> guard, Map<CounterKey, SegmentCounter> found) {
        found.values().forEach(counter -> step = strategy.stepOr(counter.step()));
        SegmentIssuer issuer = strategy.issuer(guard.tag(), settings, step, new RangeReserver(this, guard), seen);
        return new Opened<>(issuer, new SegmentWatch(guard.tag(), issuer.buffer, seen, this::lossOf));
    }

    static Loss setBack(CounterKey key, long value) {
        return new Loss(
                new StopMark(key.period(), 0),
                true,
                "its counter " + quote(key.name()) + " was set back to " + grouped(value));
    }

    private @Nullable Loss lossOf(
            Reading<Map<CounterKey, SegmentCounter>> reading, CounterKey key, long before, TagRecord known) {
        LocalDate period = key.period();
        SegmentCounter counter = reading.counters().get(key);
        if (counter != null) {
            return counter.value() >= before ? null : setBack(key, counter.value());
        }
        TagRecord record = reading.record();
        boolean witnessed = before > SeenCounters.NOTHING;
        boolean existed = witnessed || known.hasOpened(period) || (record != null && record.hasOpened(period));
        LocalDate newest = record == null ? null : record.newest();
        boolean retired =
                newest != null && newest.isAfter(period) && clock.store().storeMillis() >= clock.endOf(period);
        return existed && !retired
                ? new Loss(new StopMark(period, 0), witnessed, "its counter " + quote(key.name()) + " is missing")
                : null;
    }

    /** It seals a counter by adding one: a reservation under way expects the value that it last read, and so is declined. */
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
        if (!keys.isEmpty() && !counters.containsKey(keys.get(keys.size() - 1))) {
            // The newest counter has been deleted, so an older one is not the end of what is known.
            highest.clear();
        }
        LocalDate current = clock.period();
        if (record.isNew(current) || (!record.hasOpened(current) && !highest.isEmpty())) {
            highest.put(current, 0L);
        }
        return highest;
    }

    @Override
    public void raise(LocalDate day, long number) {
        LocalDate period = settings.reset().periodOf(day);
        Records.update(settings.tag(), tries -> {
            TagRecord record = store.records().record(settings.tag());
            if (record == null) {
                throw Records.declined(settings.tag());
            }
            return new Records.Edit<>(
                    record,
                    record.withPeriod(period),
                    (expected, next) -> create(expected, next, period, number),
                    true);
        });
        counterStore.raise(key(period), number);
    }

    @Override
    public boolean canBeRaised() {
        return true;
    }

    @Override
    public String resumeSteps(TagRecord record, StopMark mark, String findN) {
        return findN + " Run: " + counterStore.resumeSteps(key(mark.period()));
    }
}
