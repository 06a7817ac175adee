package dev.idstarter.internal.strategy.sharded;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.guard.Counters;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One sharded-step tag's rows: what counts as a rewind of them, and how they are raised. */
final class ShardedCounters implements Counters<List<ShardRow>> {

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
        this.clock = settings.clock(store.executor());
        this.reset = settings.reset();
        this.seen = new SeenRows(reset);
    }

    @Override
    public ShardStore store() {
        return counterStore;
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
    public Issuer open(TagContext tag, Guard<List<ShardRow>> guard, List<ShardRow> found) {
        seen.expect(guard.known().shape().shards());
        return new ShardedIssuer(tag, new ShardReserver(tag, this, guard), seen);
    }

    @Override
    public Baseline<List<ShardRow>> baseline(TagRecord known) {
        List<ShardRow> before = seen.rows();
        return new Baseline<>() {
            @Override
            public List<CounterKey> keys() {
                return List.of();
            }

            @Override
            public @Nullable Loss lossIn(Reading<List<ShardRow>> reading) {
                TagRecord record = reading.record();
                List<ShardRow> rows = reading.counters();
                if (record != null && record.mark() != null) {
                    // Not the rows' numbers, which an operator may be raising just now.
                    return new Loss(new StopMark(lowestStopMark(rows).period(), 0), true, "");
                }
                String what = whatIsLost(before, rows);
                if (what == null && record != null) {
                    requireLayout(before, rows);
                }
                return what == null ? null : new Loss(lowestStopMark(rows), !before.isEmpty(), what);
            }

            @Override
            public StopMark lowestStopMark(List<ShardRow> rows) {
                return seen.lowestStopMark(clock.today(), rows);
            }

            @Override
            public void accept(List<ShardRow> rows) {
                rows.subList(0, seen.shards()).forEach(seen::saw);
            }
        };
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
        StopMark lowestStopMark = seen.lowestStopMark(clock.today(), List.of());
        return seen.rows().isEmpty() ? Map.of() : Map.of(lowestStopMark.period(), lowestStopMark.number());
    }

    /** A swap under way expects the row as it last saw it, so one more number defeats it. */
    @Override
    public SortedMap<LocalDate, Long> highestStored(TagRecord record, boolean seal) {
        LocalDate today = clock.today();
        long most = counterStore.ceiling(false).highest();
        for (int shard = 0; seal && shard < record.shape().shards(); shard++) {
            UnaryOperator<ShardRow> oneMore =
                    row -> row.room(today, reset, most) > 0 ? row.after(1, today, reset) : row;
            counterStore.change(settings.tag(), shard, OptionalLong.empty(), oneMore);
        }
        List<ShardRow> rows = read().counters();
        StopMark lowestStopMark = seen.lowestStopMark(today, rows);
        return new TreeMap<>(
                rows.size() < record.shape().shards()
                        ? Map.of()
                        : Map.of(lowestStopMark.period(), lowestStopMark.number()));
    }

    @Override
    public void raise(LocalDate day, long number) {
        Reading<List<ShardRow>> found = read();
        for (int tries = 0; !planner.restoreLostRows(found, day, number); tries++) {
            if (tries == TagRecord.MOST_TRIES) {
                throw TagRecord.declined(settings.tag());
            }
            found = read();
        }
        for (ShardRow stored : found.counters()) {
            counterStore.change(
                    settings.tag(), stored.shard(), OptionalLong.empty(), row -> row.above(number, day, reset));
        }
    }

    private Reading<List<ShardRow>> read() {
        return counterStore.read(new Probe(settings.tag(), List.of()), true).get();
    }

    @Override
    public String resumeSteps(StopMark mark) {
        return counterStore.resumeSteps(settings.key(mark.period()), seen.shards());
    }
}
