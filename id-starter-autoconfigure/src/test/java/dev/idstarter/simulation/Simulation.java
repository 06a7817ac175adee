package dev.idstarter.simulation;

import static java.util.stream.Collectors.joining;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Plays the histories of a range of seeds, and shrinks the first of each kind of fault. */
final class Simulation implements AutoCloseable {

    private static final int THREADS = 3;

    private final Logger log = (Logger) LoggerFactory.getLogger("dev.idstarter");
    private final Level level = log.getLevel();
    private final List<Stores> stores;
    private final Map<Excuse, Integer> excused = new EnumMap<>(Excuse.class);
    private final Map<String, TreeMap<Long, Life.Outcome>> faults = new TreeMap<>();
    private long histories;
    private long ids;

    /** On H2, or on the database that the system property {@code simulation.sql} names. */
    Simulation() {
        stores = Stream.generate(() -> new Stores(System.getProperty("simulation.sql", "h2")))
                .limit(THREADS)
                .toList();
        log.setLevel(Level.OFF);
    }

    void play(long firstSeed, long count) {
        inParallel(
                LongStream.range(firstSeed, firstSeed + count).boxed().toList(),
                (seed, own) -> note(seed, Life.play(Histories.of(seed), own)));
    }

    Life.Outcome play(List<Step> history) {
        return Life.play(history, stores.get(0));
    }

    private synchronized void note(long seed, Life.Outcome outcome) {
        histories++;
        ids += outcome.ids();
        outcome.excused().forEach(excuse -> excused.merge(excuse, 1, Integer::sum));
        if (outcome.fault() != null) {
            faults.computeIfAbsent(outcome.fault().kind, first -> new TreeMap<>())
                    .put(seed, outcome);
        }
    }

    String summary() {
        return histories + " histories issued " + ids + " IDs, and "
                + faults.values().stream().mapToInt(Map::size).sum() + " failed. Histories with an excused repeat: "
                + excused + ".";
    }

    /** One for each kind of fault. */
    List<String> reports() {
        Queue<String> reports = new ConcurrentLinkedQueue<>();
        inParallel(List.copyOf(faults.keySet()), (kind, own) -> reports.add(report(kind, own)));
        return reports.stream().sorted(Comparator.naturalOrder()).toList();
    }

    private String report(String kind, Stores own) {
        TreeMap<Long, Life.Outcome> seeds = faults.get(kind);
        List<Life.Outcome> failures = new ArrayList<>(List.of(seeds.firstEntry().getValue()));
        List<Step> shortest = Shrinker.shrink(Histories.of(seeds.firstKey()), history -> {
            Life.Outcome outcome = Life.play(history, own);
            return outcome.fault() != null && outcome.fault().kind.equals(kind) && failures.add(outcome);
        });
        Life.Outcome last = failures.get(failures.size() - 1);
        return "\nSeed " + seeds.firstKey() + ", and " + (seeds.size() - 1) + " more like it: "
                + last.fault().getMessage()
                + "\nThe shortest history found:\n"
                + shortest.stream().map(step -> "    " + step).collect(joining("\n"))
                + "\nWhat happens in it:\n"
                + last.trace().stream().map(line -> "    " + line).collect(joining("\n"));
    }

    private <T> void inParallel(List<T> tasks, BiConsumer<T, Stores> work) {
        Queue<T> left = new ConcurrentLinkedQueue<>(tasks);
        CompletableFuture.allOf(stores.stream()
                        .map(own -> CompletableFuture.runAsync(
                                () -> {
                                    for (T task = left.poll(); task != null; task = left.poll()) {
                                        work.accept(task, own);
                                    }
                                },
                                thread -> new Thread(thread, "simulation").start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    @Override
    public void close() {
        log.setLevel(level);
        stores.forEach(Stores::close);
    }
}
