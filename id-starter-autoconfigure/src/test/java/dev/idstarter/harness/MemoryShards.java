package dev.idstarter.harness;

import dev.idstarter.internal.engine.CounterKey;
import dev.idstarter.internal.engine.Probe;
import dev.idstarter.internal.engine.Reading;
import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.engine.TagSettings;
import dev.idstarter.internal.sharded.Row;
import dev.idstarter.internal.sharded.ShardStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The rows of one sharded-step tag in memory. */
public final class MemoryShards extends MemoryRecords implements ShardStore {

    public volatile Runnable beforeSwapping = () -> {};

    private final List<Row> rows = new ArrayList<>();
    private final List<Integer> locked = new ArrayList<>();

    /** The shard of each transaction since this was last asked. */
    public synchronized List<Integer> transactions() {
        List<Integer> since = List.copyOf(locked);
        locked.clear();
        return since;
    }

    public synchronized void set(int shard, long value) {
        Row row = rows.get(shard);
        rows.set(shard, new Row(shard, value, row.increment(), row.date(), row.first(), row.digits(), row.prefix()));
    }

    @Override
    public synchronized Map<String, Supplier<Reading<List<Row>>>> read(List<Probe> probes, boolean onPrimary) {
        var reading = new Reading<>(record, List.copyOf(rows));
        return Map.of("t", () -> reading);
    }

    @Override
    public Optional<Change> change(String tag, int shard, OptionalLong stops, UnaryOperator<Row> change) {
        beforeReserving.run();
        synchronized (this) {
            if (stops.isPresent() && !admits(stops.getAsLong())) {
                return Optional.empty();
            }
            locked.add(shard);
            Row after = change.apply(rows.get(shard));
            return Optional.of(new Change(rows.set(shard, after), after));
        }
    }

    @Override
    public boolean swap(String tag, long stops, Change guess) {
        beforeSwapping.run();
        return change(
                        tag,
                        guess.before().shard(),
                        OptionalLong.of(stops),
                        row -> row.equals(guess.before()) ? guess.after() : row)
                .filter(guess::equals)
                .isPresent();
    }

    @Override
    public synchronized boolean create(TagRecord expected, TagRecord next, List<Row> newRows) {
        boolean replaced = replace(expected, next);
        if (replaced) {
            rows.addAll(newRows);
        }
        return replaced;
    }

    @Override
    public void inspect(TagSettings settings) {}

    @Override
    public void requireRoom(String tag, List<Row> newRows) {}

    @Override
    public String resumeSteps(CounterKey key, int shards) {
        return "raise " + key.name();
    }
}
