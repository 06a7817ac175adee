package dev.idstarter.faults;

import dev.idstarter.testservers.ServerProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/** One {@link IssuingApplication} through all its restarts, and what its callers have recorded. */
final class Jvm extends ServerProcess {

    record Caller(String tag, Journal journal) {}

    private record Span(long from, long to) {
        long shared(Span other) {
            return Math.max(0, Math.min(to, other.to) - Math.max(from, other.from));
        }
    }

    private static final int MOST_SKEW_SECONDS = 6 * 3600;

    private final Map<String, Object> store;
    private final List<String> tags;
    private final SplittableRandom random;
    private final List<Caller> callers = new ArrayList<>();
    private final List<Span> freezes = new ArrayList<>();
    private final List<Span> unfinishedCalls = new ArrayList<>();

    Jvm(Map<String, Object> store, SplittableRandom random) {
        this.store = store;
        this.tags = IssuingApplication.callers(store);
        this.random = random;
    }

    /** Each life has its own journals, and a clock that is wrong by another amount. */
    @Override
    protected List<String> command() {
        String journals = folder().resolve("journal-" + callers.size() + "-").toString();
        for (int i = 0; i < tags.size(); i++) {
            callers.add(new Caller(tags.get(i), new Journal(Path.of(journals + i))));
        }
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx256m",
                "-Djournals=" + journals,
                "-Dseed=" + random.nextLong(),
                "-Dskew=" + random.nextInt(-MOST_SKEW_SECONDS, MOST_SKEW_SECONDS)));
        store.forEach((name, value) -> command.add("-D" + name + "=" + value));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), IssuingApplication.class.getName()));
        return command;
    }

    /** Faults go on while it starts. */
    @Override
    protected void probe() {}

    void freezeDuring(Runnable meanwhile) {
        long from = System.currentTimeMillis();
        freeze();
        meanwhile.run();
        thaw();
        freezes.add(new Span(from, System.currentTimeMillis()));
    }

    /** A call that never returned counts as lasting until now. */
    void end() {
        long now = System.currentTimeMillis();
        kill();
        living().stream()
                .map(caller -> caller.journal().callBegan())
                .filter(began -> began > 0)
                .forEach(began -> unfinishedCalls.add(new Span(began, now)));
    }

    List<Caller> callers() {
        return List.copyOf(callers);
    }

    List<Caller> living() {
        return callers().subList(callers.size() - tags.size(), callers.size());
    }

    /** Without the time for which the process itself was frozen; 0 if no call was slow. */
    long longestCallMillis() {
        List<Span> calls = new ArrayList<>(unfinishedCalls);
        Pattern.compile(IssuingApplication.SLOW + "(\\d+) (\\d+)\n")
                .matcher(log())
                .results()
                .forEach(line -> calls.add(new Span(Long.parseLong(line.group(1)), Long.parseLong(line.group(2)))));
        return calls.stream()
                .mapToLong(call -> call.to()
                        - call.from()
                        - freezes.stream().mapToLong(call::shared).sum())
                .max()
                .orElse(0);
    }
}
