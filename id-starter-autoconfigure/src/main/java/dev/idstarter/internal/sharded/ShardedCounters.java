package dev.idstarter.internal.sharded;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.CounterKey;
import dev.idstarter.internal.engine.Counters;
import dev.idstarter.internal.engine.Guard;
import dev.idstarter.internal.engine.Issuer;
import dev.idstarter.internal.engine.Loss;
import dev.idstarter.internal.engine.Mark;
import dev.idstarter.internal.engine.Probe;
import dev.idstarter.internal.engine.Reading;
import dev.idstarter.internal.engine.Store;
import dev.idstarter.internal.engine.Tag;
import dev.idstarter.internal.engine.TagClock;
import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.engine.TagSettings;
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
final class ShardedCounters implements Counters<List<Row>> {

    final SeenRows seen;
    private final TagSettings settings;

    private final ShardStore steps;
    private final ShardPlanner planner;
    private final TagClock clock;
    private final Reset reset;

    ShardedCounters(TagSettings settings, Store store, ShardStore steps, ShardPlanner planner) {
        this.settings = settings;

        this.steps = steps;
        this.planner = planner;
        this.clock = settings.clock(store.link());
        this.reset = settings.reset();
        this.seen = new SeenRows(reset);
    }

    @Override
    public ShardStore store() {
        return steps;
    }

    @Override
    public List<CounterKey> keys(LocalDate period) {
        return List.of();
    }

    @Override
    public Plan plan(Reading<List<Row>> found, @Nullable LocalDate period) {
        return planner.plan(found);
    }

    @Override
    public Issuer open(Tag tag, Guard<List<Row>> guard, List<Row> found) {
        seen.expect(guard.known().shape().shards());
        return new ShardedIssuer(tag, new Shards(tag, this, guard), seen);
    }

    @Override
    public Baseline<List<Row>> baseline(TagRecord known) {
        List<Row> before = seen.rows();
        return new Baseline<>() {
            @Override
            public List<CounterKey> keys() {
                return List.of();
            }

            @Override
            public @Nullable Loss lossIn(Reading<List<Row>> reading) {
                TagRecord record = reading.record();
                List<Row> rows = reading.counters();
                if (record != null && record.mark() != null) {
                    // Not the rows' numbers, which an operator may be raising just now.
                    return new Loss(new Mark(reach(rows).period(), 0), true, "");
                }
                String what = whatIsLost(before, rows);
                if (what == null && record != null) {
                    requireLayout(before, rows);
                }
                return what == null ? null : new Loss(reach(rows), !before.isEmpty(), what);
            }

            @Override
            public Mark reach(List<Row> rows) {
                return seen.reach(clock.today(), rows);
            }

            @Override
            public void accept(List<Row> rows) {
                rows.subList(0, seen.shards()).forEach(seen::saw);
            }
        };
    }

    private @Nullable String whatIsLost(List<Row> before, List<Row> rows) {
        for (int shard = 0; shard < seen.shards(); shard++) {
            if (shard >= rows.size() || rows.get(shard).shard() != shard) {
                return "its counter row " + quote(settings.tag() + "_" + shard) + " is missing";
            }
        }
        for (Row earlier : before) {
            for (Row row : rows) {
                if ((row.shard() == earlier.shard() && row.isBehind(earlier, reset)) || row.trails(earlier, reset)) {
                    return setBack(row);
                }
            }
        }
        return null;
    }

    String setBack(Row row) {
        return "its counter row " + quote(settings.tag() + "_" + row.shard()) + " was set back to "
                + grouped(row.current()) + (row.date() == null ? " with no date" : " of " + row.date());
    }

    private void requireLayout(List<Row> before, List<Row> rows) {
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
        Mark reach = seen.reach(clock.today(), List.of());
        return seen.rows().isEmpty() ? Map.of() : Map.of(reach.period(), reach.number());
    }

    /** A swap under way expects the row as it last saw it, so one more number defeats it. */
    @Override
    public SortedMap<LocalDate, Long> highestStored(TagRecord record, boolean seal) {
        LocalDate today = clock.today();
        long most = steps.ceiling(false).highest();
        for (int shard = 0; seal && shard < record.shape().shards(); shard++) {
            UnaryOperator<Row> oneMore = row -> row.room(today, reset, most) > 0 ? row.after(1, today, reset) : row;
            steps.change(settings.tag(), shard, OptionalLong.empty(), oneMore);
        }
        List<Row> rows = read().counters();
        Mark reach = seen.reach(today, rows);
        return new TreeMap<>(rows.size() < record.shape().shards() ? Map.of() : Map.of(reach.period(), reach.number()));
    }

    @Override
    public void raise(LocalDate day, long number) {
        Reading<List<Row>> found = read();
        for (int tries = 0; !planner.restoreLostRows(found, day, number); tries++) {
            if (tries == TagRecord.MOST_TRIES) {
                throw TagRecord.declined(settings.tag());
            }
            found = read();
        }
        for (Row stored : found.counters()) {
            steps.change(settings.tag(), stored.shard(), OptionalLong.empty(), row -> row.above(number, day, reset));
        }
    }

    private Reading<List<Row>> read() {
        return steps.read(new Probe(settings.tag(), List.of()), true).get();
    }

    @Override
    public String resumeSteps(Mark mark) {
        return steps.resumeSteps(settings.key(mark.period()), seen.shards());
    }
}
