package dev.idstarter.internal.strategy.snowflake;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Recovery;
import dev.idstarter.internal.engine.guard.Setup;
import dev.idstarter.internal.engine.guard.Watch;
import dev.idstarter.internal.engine.guard.Watch.Baseline;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.store.StoreClock;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One snowflake tag's worker rows, and what this node has seen of them. Its numbers, marks included, are whole IDs. */
final class SnowflakeCounters implements Setup<WorkerRows>, Watch<WorkerRows>, Recovery {

    final BitLayout layout;
    final WorkerRange range;
    final long headroom;
    final StoreClock clock;

    private final TagSettings settings;
    private final String tag;
    private final OpenStore store;
    private final WorkerStore counterStore;
    private final LocalDate period;
    private volatile WorkerRows seen = WorkerRows.NONE;
    private volatile @Nullable WorkerClaimKeeper claimKeeper;

    SnowflakeCounters(SnowflakeStrategy strategy, TagSettings settings, OpenStore store, WorkerStore counterStore) {
        this.settings = settings;
        this.tag = settings.tag();
        this.store = store;
        this.counterStore = counterStore;
        this.layout = strategy.layout();
        this.range = strategy.range(tag);
        this.headroom = strategy.headroom().toMillis();
        this.clock = store.executor().clock();
        this.period = TagClock.of(settings, store.executor()).period();
    }

    @Override
    public WorkerStore store() {
        return counterStore;
    }

    @Override
    public Recovery recovery() {
        return this;
    }

    @Override
    public List<CounterKey> keys(LocalDate period) {
        return List.of();
    }

    @Override
    public Plan plan(Reading<WorkerRows> found, @Nullable LocalDate period) {
        IdFormat format = settings.format("", 0);
        RecordedSettings own =
                RecordedSettings.of(SnowflakeStrategy.NAME, format, 0).fixing(layout.settings());
        TagRecord stored = found.record();
        TagRecord record = stored != null ? stored.requireSameCounting(own) : TagRecord.of(tag, own);
        WorkerRows rows = found.counters();
        requireWithinLayout(clock.millis());
        requirePlausible(rows.floor());
        if (stored == null && rows.floor() == WorkerRows.NO_FLOOR) {
            settings.requireCreatable(store.name());
        }
        if (record.mark() == null
                && range.best(rows, expired(rows), 0).isEmpty()
                && range.beating(rows).isEmpty()) {
            throw range.allHeld(tag, rows);
        }
        return new Plan(format, own, record, (expected, next) -> {
            if (expected == null) {
                counterStore.raiseFloor(tag, 0);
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
        if (layout.tickOf(floor) > latestPlausibleTick()) {
            throw new SetupException(
                    "Tag " + quote(tag) + " can't go on above " + floor + ", which is an ID of "
                            + Instant.ofEpochMilli(layout.tickOf(floor)) + ", more than a day ahead.",
                    "Check that number, and that it comes from IDs with this tag's epoch and bits.");
        }
    }

    long latestPlausibleTick() {
        return clock.limit() + 2 * headroom + Duration.ofDays(1).toMillis();
    }

    /** The tick up to which a reservation no longer holds its number. The store's clock decides, being the same for all. */
    long expired(WorkerRows rows) {
        return Math.max(clock.storeMillis(), layout.tickOf(rows.floor()));
    }

    @Override
    public Opened<WorkerRows> open(Guard<WorkerRows> guard, WorkerRows found) {
        TagContext opened = guard.tag();
        opened.capacity()
                .update(new Ceiling(layout.highest(), "The tag ends when its time bits are full; plan for a new tag."));
        WorkerClaimKeeper keeper = new WorkerClaimKeeper(opened, new WorkerClaims(this, guard));
        claimKeeper = keeper;
        return new Opened<>(new SnowflakeIssuer(opened, this, keeper), this);
    }

    WorkerRows seen() {
        return seen;
    }

    @Override
    public synchronized void accept(WorkerRows rows) {
        seen = seen.merge(rows, layout);
    }

    @Override
    public Baseline<WorkerRows> baseline(TagRecord known, @Nullable CounterKey wanted) {
        WorkerRows before = seen;
        return new Baseline<>(List.of(), reading -> {
            WorkerRows rows = reading.counters();
            requirePlausible(rows.floor());
            String lost = before.lostIn(rows, layout);
            return Optional.ofNullable(lost != null ? lost : sharedIn(rows))
                    .map(what -> new Loss(lowestStopMark(rows), before.floor() != WorkerRows.NO_FLOOR, what));
        });
    }

    @Override
    public StopMark lowestStopMark(WorkerRows rows) {
        return new StopMark(period, highestIn(rows));
    }

    /** The claim is looked at after the rows were read, so it knows of every extension of its own that they show. */
    private @Nullable String sharedIn(WorkerRows rows) {
        WorkerClaimKeeper keeper = claimKeeper;
        WorkerClaim claim = keeper == null ? null : keeper.claim();
        return claim != null && claim.isSharedIn(rows)
                ? "another process has been using its worker " + claim.row().worker()
                        + ", as happens when the store loses a write or a process is cloned"
                : null;
    }

    /** The highest ID that the rows allow after one more extension, which a node may have made unseen and may still use. */
    private long highestIn(WorkerRows rows) {
        return rows.byWorker().values().stream()
                .mapToLong(row -> layout.highestAt(row.until() + headroom / WorkerClaims.EXTENSIONS))
                .reduce(Math.max(0, rows.floor()), Math::max);
    }

    @Override
    public Map<LocalDate, Long> highestSeen() {
        WorkerRows rows = seen;
        return rows.floor() == WorkerRows.NO_FLOOR ? Map.of() : Map.of(period, highestIn(rows));
    }

    /** {@code seal} is ignored: it is set only for a move, and a snowflake tag can't be moved. */
    @Override
    public SortedMap<LocalDate, Long> highestStored(TagRecord record, boolean seal) {
        WorkerRows rows =
                counterStore.read(new Probe(tag, List.of()), true).get().counters();
        return new TreeMap<>(Map.of(period, highestIn(rows)));
    }

    @Override
    public void raise(LocalDate day, long number) {
        requirePlausible(number);
        counterStore.raiseFloor(tag, number);
    }

    @Override
    public boolean canBeRaised() {
        return true;
    }

    @Override
    public String resumeSteps(TagRecord record, StopMark mark, String findN) {
        return findN + " Run: " + counterStore.resumeSteps(tag);
    }
}
