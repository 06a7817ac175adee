package dev.idstarter.internal.strategy.sharded;

import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** The latest sound state of each row that this node has seen, and whose turn it is. A row here never moves back. */
final class SeenRows {

    private final Reset reset;
    private final NavigableMap<Integer, ShardRow> rows = new TreeMap<>();
    private LocalDate turnPeriod = LocalDate.MIN;
    private int turn;

    /** The last number of a long run from one row in {@code turnPeriod}. Below it, the turn goes to the lowest row. */
    private long runEnd;

    private volatile int shards;

    /** The rows on which a transaction of this node is open, and those on which the last one failed. */
    private final BitSet busy = new BitSet();

    private final BitSet failed = new BitSet();

    SeenRows(Reset reset) {
        this.reset = reset;
    }

    void expect(int shards) {
        this.shards = shards;
    }

    int shards() {
        return shards;
    }

    synchronized void saw(ShardRow row) {
        rows.merge(row.shard(), row, (known, latest) -> latest.isBehind(known, reset) ? known : latest);
    }

    synchronized void began(int shard) {
        busy.set(shard);
    }

    synchronized void ended(int shard, boolean well) {
        busy.clear(shard);
        failed.set(shard, !well);
    }

    synchronized void catchUpWith(LocalDate period, long number) {
        if (period.equals(turnPeriod)) {
            runEnd = Math.max(runEnd, number);
        }
    }

    synchronized List<Integer> failed() {
        return failed.stream().boxed().toList();
    }

    synchronized ShardRow row(int shard) {
        return Objects.requireNonNull(rows.get(shard));
    }

    synchronized List<ShardRow> rows() {
        return List.copyOf(rows.values());
    }

    /**
     * How far the tag is known to have come, counting these rows too. The steps to resume give every row the mark's period,
     * so it is the latest in which any node may have issued.
     */
    synchronized StopMark lowestStopMark(LocalDate today, List<ShardRow> read) {
        List<ShardRow> all =
                Stream.concat(rows.values().stream(), read.stream()).toList();
        LocalDate period = all.stream()
                .map(row -> row.period(reset))
                .filter(Objects::nonNull)
                .reduce(reset.periodOf(today), BinaryOperator.maxBy(Comparator.naturalOrder()));
        return new StopMark(period, highest(all, period));
    }

    synchronized long highestIn(LocalDate period) {
        return highest(rows.values(), period);
    }

    private long highest(Collection<ShardRow> among, LocalDate period) {
        return among.stream()
                .filter(row -> period.equals(row.period(reset)))
                .mapToLong(ShardRow::current)
                .max()
                .orElse(0);
    }

    /** Up to {@code each} of every row's next numbers, as far as another row has passed them. */
    synchronized List<Long> pendingBelowHighest(LocalDate today, int each) {
        long highest = highestIn(reset.periodOf(today));
        List<Long> pending = new ArrayList<>();
        for (ShardRow row : rows.values()) {
            for (long step = 1; step <= Math.min(each, row.room(today, reset, highest)); step++) {
                pending.add(row.base(today, reset) + step * row.increment());
            }
        }
        return pending;
    }

    /** At most how many numbers the rows have left. */
    synchronized long room(LocalDate today, long highest) {
        return rows.values().stream()
                .mapToLong(row -> Math.min(Integer.MAX_VALUE, row.room(today, reset, highest)))
                .sum();
    }

    synchronized long leastRoom(LocalDate today, long highest) {
        return rows.values().stream()
                .mapToLong(row -> row.room(today, reset, highest))
                .min()
                .orElse(0);
    }

    /**
     * The next shard that is not known to be full; -1 if there is none. A period's first turn goes to the lowest number:
     * shard 0 in a new period, and after a restart the one that is due. A row that may be locked is the last resort.
     */
    synchronized int nextTurn(LocalDate today, long highest) {
        boolean newPeriod = reset.periodOf(today).isAfter(turnPeriod);
        if (newPeriod) {
            turnPeriod = reset.periodOf(today);
            runEnd = 0;
        }
        if (newPeriod || runEnd > 0) {
            Optional<ShardRow> lowest = rows.values().stream().min(lowestFirst(today));
            turn = lowest.map(ShardRow::shard).orElse(0);
            runEnd = lowest.filter(row -> row.base(today, reset) < runEnd).isPresent() ? runEnd : 0;
        }
        int best = -1;
        for (int i = 0; i < shards; i++) {
            int shard = (turn + i) % shards;
            if (row(shard).room(today, reset, highest) > 0 && (best < 0 || doubt(shard) < doubt(best))) {
                best = shard;
            }
        }
        turn = (best + 1) % shards;
        return best;
    }

    private int doubt(int shard) {
        return failed.get(shard) ? 2 : busy.get(shard) ? 1 : 0;
    }

    /** How many numbers each shard gives to a batch, so that it gets the lowest ones. */
    synchronized int[] share(int count, LocalDate today, long highest) {
        int[] shares = new int[shards];
        // Arrays follow the rows as they advance, since a new Row for each number would cost seven times the batch.
        long[] bases = new long[shards];
        long[] rooms = new long[shards];
        for (ShardRow row : rows.values()) {
            bases[row.shard()] = row.base(today, reset);
            rooms[row.shard()] = row.room(today, reset, highest);
        }
        PriorityQueue<ShardRow> open = new PriorityQueue<>(Comparator.comparingLong(row -> bases[row.shard()]));
        long sound = rows.values().stream()
                .filter(row -> !failed.get(row.shard()))
                .mapToLong(row -> Math.min(count, rooms[row.shard()]))
                .sum();
        rows.values().stream()
                .filter(row -> rooms[row.shard()] > 0 && (sound < count || !failed.get(row.shard())))
                .forEach(open::add);
        for (int i = 0; i < count && !open.isEmpty(); i++) {
            ShardRow row = open.remove();
            bases[row.shard()] += row.increment();
            if (++shares[row.shard()] < rooms[row.shard()]) {
                open.add(row);
            }
        }
        runEnd = reset.periodOf(today).equals(turnPeriod) ? runEnd : 0;
        turnPeriod = reset.periodOf(today);
        turn = open.isEmpty() ? 0 : open.element().shard();
        return shares;
    }

    private Comparator<ShardRow> lowestFirst(LocalDate today) {
        return Comparator.comparingLong((ShardRow row) -> row.base(today, reset));
    }
}
