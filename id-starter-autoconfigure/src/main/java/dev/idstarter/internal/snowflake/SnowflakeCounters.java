package dev.idstarter.internal.snowflake;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.Capacity.Ceiling;
import dev.idstarter.internal.engine.CounterKey;
import dev.idstarter.internal.engine.Counters;
import dev.idstarter.internal.engine.Guard;
import dev.idstarter.internal.engine.Issuer;
import dev.idstarter.internal.engine.Loss;
import dev.idstarter.internal.engine.Mark;
import dev.idstarter.internal.engine.Probe;
import dev.idstarter.internal.engine.Reading;
import dev.idstarter.internal.engine.Shape;
import dev.idstarter.internal.engine.Store;
import dev.idstarter.internal.engine.StoreClock;
import dev.idstarter.internal.engine.Tag;
import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.engine.TagSettings;
import dev.idstarter.internal.format.IdFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One snowflake tag's worker rows, and what this node has seen of them. Its numbers, marks included, are whole IDs. */
final class SnowflakeCounters implements Counters<WorkerRows> {

    final Layout layout;
    final WorkerRange range;
    final long headroom;
    final StoreClock clock;

    private final TagSettings settings;
    private final String tag;
    private final Store store;
    private final WorkerStore steps;
    private final LocalDate period;
    private volatile WorkerRows seen = WorkerRows.NONE;
    private volatile @Nullable HeldTime held;

    SnowflakeCounters(SnowflakeStrategy strategy, TagSettings settings, Store store, WorkerStore steps) {
        this.settings = settings;
        this.tag = settings.tag();
        this.store = store;
        this.steps = steps;
        this.layout = strategy.layout();
        this.range = strategy.range(tag);
        this.headroom = strategy.headroom().toMillis();
        this.clock = store.link().clock();
        this.period = settings.clock(store.link()).period();
    }

    @Override
    public WorkerStore store() {
        return steps;
    }

    @Override
    public List<CounterKey> keys(LocalDate period) {
        return List.of();
    }

    @Override
    public Plan plan(Reading<WorkerRows> found, @Nullable LocalDate period) {
        IdFormat format = settings.format("", 0);
        Shape own = Shape.of(SnowflakeStrategy.NAME, format, 0).fixing(layout.settings());
        TagRecord stored = found.record();
        TagRecord record = stored != null ? stored.admitting(own) : TagRecord.of(tag, own);
        WorkerRows rows = found.counters();
        requireWithinLayout(clock.millis());
        requirePlausible(rows.floor());
        if (stored == null && rows.floor() == WorkerRows.NO_FLOOR) {
            settings.requireCreatable(store.name());
        }
        if (record.mark() == null && range.best(rows, expired(rows), 0).isEmpty()) {
            throw range.allHeld(tag, rows);
        }
        return new Plan(format, own, record, (expected, next) -> {
            if (expected == null) {
                steps.raiseFloor(tag, 0);
            }
            return store.records().replace(expected, next);
        });
    }

    private void requireWithinLayout(long now) {
        if (now < layout.epoch()) {
            throw new SetupException(
                    "Tag " + quote(tag) + " has the epoch " + Instant.ofEpochMilli(layout.epoch())
                            + ", which is in the future: the time is " + Instant.ofEpochMilli(now) + ".",
                    "Set " + property(tag, "epoch") + " to a past instant, or correct the clock.");
        }
        if (now > layout.lastTick()) {
            throw new SetupException(
                    layout.ended(tag),
                    "Correct the clock, or use a new tag with a later " + property(tag, "epoch") + ".");
        }
    }

    /** A floor never comes down, so one mistyped digit would carry the tag's IDs years ahead for good. */
    private void requirePlausible(long floor) {
        if (layout.tickOf(floor)
                > clock.limit() + 2 * headroom + Duration.ofDays(1).toMillis()) {
            throw new SetupException(
                    "Tag " + quote(tag) + " can't go on above " + floor + ", which is an ID of "
                            + Instant.ofEpochMilli(layout.tickOf(floor)) + ", more than a day ahead.",
                    "Check that number, and that it comes from IDs with this tag's epoch and bits.");
        }
    }

    /** The tick up to which a reservation no longer holds its number. The store's clock decides, being the same for all. */
    long expired(WorkerRows rows) {
        return Math.max(clock.storeMillis(), layout.tickOf(rows.floor()));
    }

    @Override
    public Issuer open(Tag opened, Guard<WorkerRows> guard, WorkerRows found) {
        opened.capacity()
                .update(new Ceiling(layout.highest(), "The tag ends when its time bits are full; plan for a new tag."));
        HeldTime time = new HeldTime(opened, new Leases(this, guard, store));
        held = time;
        return new SnowflakeIssuer(opened, this, time);
    }

    WorkerRows seen() {
        return seen;
    }

    synchronized void saw(WorkerRows rows) {
        seen = seen.merge(rows, layout);
    }

    @Override
    public Baseline<WorkerRows> baseline(TagRecord known) {
        WorkerRows before = seen;
        return new Baseline<>() {
            @Override
            public List<CounterKey> keys() {
                return List.of();
            }

            @Override
            public @Nullable Loss lossIn(Reading<WorkerRows> reading) {
                requirePlausible(reading.counters().floor());
                String lost = before.lostIn(reading.counters(), layout);
                String what = lost != null ? lost : sharedIn(reading.counters());
                return what == null
                        ? null
                        : new Loss(reach(reading.counters()), before.floor() != WorkerRows.NO_FLOOR, what);
            }

            @Override
            public Mark reach(WorkerRows rows) {
                return new Mark(period, highestIn(rows));
            }

            @Override
            public void accept(WorkerRows rows) {
                saw(rows);
            }
        };
    }

    /** The lease is looked at after the rows were read, so it knows of every extension of its own that they show. */
    private @Nullable String sharedIn(WorkerRows rows) {
        HeldTime time = held;
        Lease lease = time == null ? null : time.lease();
        return lease != null && lease.isSharedIn(rows)
                ? "another process has been using its worker " + lease.row().worker()
                        + ", as happens when the store loses a write or a process is cloned"
                : null;
    }

    /** With one more extension, which a node may have made unseen and may still be using. */
    private long highestIn(WorkerRows rows) {
        return rows.byWorker().values().stream()
                .mapToLong(row -> layout.highestAt(row.until() + headroom / Leases.EXTENSIONS))
                .reduce(Math.max(0, rows.floor()), Math::max);
    }

    @Override
    public Map<LocalDate, Long> highestSeen() {
        WorkerRows rows = seen;
        return rows.floor() == WorkerRows.NO_FLOOR ? Map.of() : Map.of(period, highestIn(rows));
    }

    /** Only a move seals, and a snowflake tag has none. */
    @Override
    public SortedMap<LocalDate, Long> highestStored(TagRecord record, boolean seal) {
        WorkerRows rows = steps.read(new Probe(tag, List.of()), true).get().counters();
        return new TreeMap<>(Map.of(period, highestIn(rows)));
    }

    @Override
    public void raise(LocalDate day, long number) {
        requirePlausible(number);
        steps.raiseFloor(tag, number);
    }

    @Override
    public String resumeSteps(Mark mark) {
        return steps.resumeSteps(tag);
    }
}
