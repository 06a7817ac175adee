package dev.idstarter.internal.strategy.sharded;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Recovery;
import dev.idstarter.internal.engine.guard.Setup;
import dev.idstarter.internal.engine.guard.Watch;
import dev.idstarter.internal.engine.guard.Watch.Baseline;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One sharded-step tag's rows: what counts as a rewind of them, and how they are raised. */
final class ShardedCounters implements Setup<List<ShardRow>>, Watch<List<ShardRow>>, Recovery {

    final SeenRows seen;
    private final TagSettings settings;

    private final ShardStore counterStore;
    private final ShardPlanner planner;
    private final TagClock clock;
    private final Reset reset;

    ShardedCounters(TagSettings settings, OpenStore store, ShardStore counterStore, ShardPlanner planner) {
        this.settings = settings;

        this.counterStore = counterStore;
        this.planner = planner;
        this.clock = TagClock.of(settings, store.executor());
        this.reset = settings.reset();
        this.seen = new SeenRows(reset);
    }

    @Override
    public ShardStore store() {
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
    public Plan plan(Reading<List<ShardRow>> found, @Nullable LocalDate period) {
        return planner.plan(found);
    }

    @Override
    public Opened<List<ShardRow>> open(Guard<List<ShardRow>> guard, List<ShardRow> found) {
        seen.expect(guard.known().settings().shards());
        return new Opened<>(new ShardedIssuer(guard.tag(), new ShardReserver(this, guard), seen), this);
    }

    @Override
    public Baseline<List<ShardRow>> baseline(TagRecord known, @Nullable CounterKey wanted) {
        List<ShardRow> before = seen.rows();
        return new Baseline<>(List.of(), reading -> lossIn(reading, before));
    }

    private Optional<Loss> lossIn(Reading<List<ShardRow>> reading, List<ShardRow> before) {
        TagRecord record = reading.record();
        List<ShardRow> rows = reading.counters();
        if (record != null && record.mark() != null) {
            // Not the rows' numbers, which an operator may be raising just now.
            return Optional.of(new Loss(new StopMark(lowestStopMark(rows).period(), 0), true, ""));
        }
        String what = whatIsLost(before, rows);
        if (what == null && record != null) {
            requireLayout(before, rows);
        }
        return Optional.ofNullable(what).map(lost -> new Loss(lowestStopMark(rows), !before.isEmpty(), lost));
    }

    @Override
    public StopMark lowestStopMark(List<ShardRow> rows) {
        return seen.lowestStopMark(clock.today(), rows);
    }

    @Override
    public void accept(List<ShardRow> rows) {
        rows.subList(0, seen.shards()).forEach(seen::saw);
    }

    private @Nullable String whatIsLost(List<ShardRow> before, List<ShardRow> rows) {
        for (int shard = 0; shard < seen.shards(); shard++) {
            if (shard >= rows.size() || rows.get(shard).shard() != shard) {
                return "its counter row " + quote(settings.tag() + "_" + shard) + " is missing";
            }
        }
        for (ShardRow earlier : before) {
            for (ShardRow row : rows) {
                if ((row.shard() == earlier.shard() && row.isBehind(earlier, reset)) || row.trails(earlier, reset)) {
                    return setBack(row);
                }
            }
        }
        return null;
    }

    String setBack(ShardRow row) {
        return "its counter row " + quote(settings.tag() + "_" + row.shard()) + " was set back to "
                + grouped(row.current()) + (row.date() == null ? " with no date" : " of " + row.date());
    }

    private void requireLayout(List<ShardRow> before, List<ShardRow> rows) {
        ShardLayout layout = new ShardLayout(settings.tag(), reset);
        layout.check(rows, clock.today());
        if (!before.isEmpty() && before.get(0).increment() != rows.get(0).increment()) {
            throw layout.refused("Their increment has changed from "
                    + before.get(0).increment() + ", so new numbers could meet earlier ones.");
        }
    }

    /** Only the latest period counts, since raising the rows gives them all one. */
    @Override
    public Map<LocalDate, Long> highestSeen() {
        StopMark highest = lowestStopMark(List.of());
        return seen.rows().isEmpty() ? Map.of() : Map.of(highest.period(), highest.number());
    }

    /** It seals a row by taking one number: a swap under way expects the row as it last saw it, and so is declined. */
    @Override
    public SortedMap<LocalDate, Long> highestStored(TagRecord record, boolean seal) {
        LocalDate today = clock.today();
        long most = counterStore.ceiling(false).highest();
        for (int shard = 0; seal && shard < record.settings().shards(); shard++) {
            UnaryOperator<ShardRow> oneMore =
                    row -> row.room(today, reset, most) > 0 ? row.after(1, today, reset) : row;
            counterStore.change(settings.tag(), shard, OptionalLong.empty(), oneMore);
        }
        List<ShardRow> rows = read().counters();
        StopMark highest = lowestStopMark(rows);
        return new TreeMap<>(
                rows.size() < record.settings().shards() ? Map.of() : Map.of(highest.period(), highest.number()));
    }

    @Override
    public void raise(LocalDate day, long number) {
        List<ShardRow> existing = Records.update(settings.tag(), tries -> planner.restoreLostRows(read(), day, number));
        for (ShardRow stored : existing) {
            counterStore.change(
                    settings.tag(), stored.shard(), OptionalLong.empty(), row -> row.above(number, day, reset));
        }
    }

    @Override
    public boolean canBeRaised() {
        return true;
    }

    private Reading<List<ShardRow>> read() {
        return counterStore.read(new Probe(settings.tag(), List.of()), true).get();
    }

    @Override
    public String resumeSteps(TagRecord record, StopMark mark, String findN) {
        return findN + " Run: " + counterStore.resumeSteps(settings.key(mark.period()), planner.unusedRows(record));
    }
}
