package dev.idstarter.harness;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.strategy.sharded.ShardRow;
import dev.idstarter.internal.strategy.sharded.ShardStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The rows of one sharded-step tag in memory. */
public final class MemoryShards extends MemoryRecords implements ShardStore {

    public volatile Runnable beforeSwapping = () -> {};
    public final AtomicInteger readings = new AtomicInteger();

    private final List<ShardRow> rows = new ArrayList<>();
    private final List<Integer> locked = new ArrayList<>();

    /** The shard of each transaction since this was last asked. */
    public synchronized List<Integer> transactions() {
        List<Integer> since = List.copyOf(locked);
        locked.clear();
        return since;
    }

    public synchronized void set(int shard, long value) {
        ShardRow row = rows.get(shard);
        rows.set(
                shard,
                new ShardRow(shard, value, row.increment(), row.date(), row.first(), row.digits(), row.prefix()));
    }

    @Override
    public synchronized Map<String, Supplier<Reading<List<ShardRow>>>> read(List<Probe> probes, boolean onPrimary) {
        readings.incrementAndGet();
        var reading = new Reading<>(record, List.copyOf(rows));
        return Map.of("t", () -> reading);
    }

    @Override
    public Optional<RowChange> change(String tag, int shard, OptionalLong generation, UnaryOperator<ShardRow> change) {
        beforeReserving.run();
        synchronized (this) {
            if (generation.isPresent() && !admits(generation.getAsLong())) {
                return Optional.empty();
            }
            locked.add(shard);
            ShardRow after = change.apply(rows.get(shard));
            return Optional.of(new RowChange(rows.set(shard, after), after));
        }
    }

    @Override
    public boolean swap(String tag, long generation, RowChange guess) {
        beforeSwapping.run();
        return change(
                        tag,
                        guess.before().shard(),
                        OptionalLong.of(generation),
                        row -> row.equals(guess.before()) ? guess.after() : row)
                .filter(guess::equals)
                .isPresent();
    }

    @Override
    public synchronized boolean create(TagRecord expected, TagRecord next, List<ShardRow> newRows) {
        boolean replaced = replace(expected, next);
        if (replaced) {
            rows.addAll(newRows);
        }
        return replaced;
    }

    @Override
    public void inspect(TagSettings settings) {}

    @Override
    public void requireRoom(String tag, List<ShardRow> newRows) {}

    @Override
    public String resumeSteps(CounterKey key, List<ShardRow> unused) {
        return "raise " + key.name();
    }

    @Override
    public String table() {
        return "memory";
    }
}
