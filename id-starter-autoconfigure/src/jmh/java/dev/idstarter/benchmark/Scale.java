package dev.idstarter.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.harness.Threads;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What 100 and 1,000 tags cost. Each context starts in a new JVM, first on empty tables and then again. */
public final class Scale {

    private static final String RESULT = "result ";

    private Scale() {}

    static String measure(SqlServer server) throws IOException {
        StringBuilder report = new StringBuilder();
        for (int tags : new int[] {100, 1000}) {
            Database database = server.newDatabase();
            for (String start : List.of("first start", "restart", "restart")) {
                report.append("%,5d tags, %-11s: %s%n".formatted(tags, start, fork(database, tags)));
            }
        }
        return report + "  999 tags, discovered : " + fork(server.newDatabase(), 0) + "\n";
    }

    private static String fork(Database database, int tags) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(Contender.options(database)));
        command.addAll(
                List.of("-cp", System.getProperty("java.class.path"), Scale.class.getName(), String.valueOf(tags)));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        String result = output.lines()
                .filter(line -> line.startsWith(RESULT))
                .findFirst()
                .orElseThrow(() -> new AssertionError(output))
                .substring(RESULT.length());
        System.out.println(result);
        return result;
    }

    /** One tag in five is sharded-step; of the segment tags, half have a date. Each issues IDs before it is weighed. */
    public static void main(String[] args) {
        int tags = Integer.parseInt(args[0]);
        try (SqlBackend database = Contender.connect()) {
            if (tags == 0) {
                discover(database);
                return;
            }
            Node.Builder builder = database.node();
            for (int i = 0; i < tags; i++) {
                builder.tag(
                        "tag" + i,
                        i % 5 == 0 ? "strategy=sharded-step" : i % 2 == 0 ? "date-pattern=yyyyMMdd" : "step=1000");
            }
            long began = System.nanoTime();
            Node node = builder.start();
            long millis = (System.nanoTime() - began) / 1_000_000;
            long until = System.nanoTime() + 6_000_000_000L;
            // Long enough for a round of verification, and with enough callers to need every store thread.
            Threads.together(8, caller -> {
                long calls = 0;
                for (int i = caller; System.nanoTime() - until < 0; i = (i + 1) % tags, calls++) {
                    node.tag("tag" + i).nextString();
                }
                return calls;
            });
            long threads = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().startsWith("id-starter"))
                    .count();
            int connections = database.sql()
                    .queryForObject(
                            "SELECT COUNT(*) - 1 FROM information_schema.processlist WHERE db = DATABASE()",
                            Integer.class);
            System.gc();
            long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            System.out.printf(
                    "%s%,6d ms, heap %,7d KB, %d threads, %d connections%n",
                    RESULT, millis, heap / 1024, threads, connections);
        }
    }

    /** 200 threads first use 999 tags that exist only as rows. */
    private static void discover(SqlBackend database) {
        Node node = database.node().with("discover-tags=true").start();
        database.sql()
                .update("INSERT INTO leafsegment (biz_tag, max_id) VALUES "
                        + IntStream.range(0, 999)
                                .mapToObj(i -> "('tag" + i + "', 7)")
                                .collect(Collectors.joining(", ")));
        AtomicInteger failed = new AtomicInteger();
        long began = System.nanoTime();
        long longest = Collections.max(Threads.together(200, caller -> {
            long most = 0;
            for (int i = caller; i < 999; i += 200) {
                long called = System.nanoTime();
                try {
                    node.tag("tag" + i).nextLong();
                } catch (StoreUnavailableException e) {
                    failed.incrementAndGet();
                }
                most = Math.max(most, System.nanoTime() - called);
            }
            return most;
        }));
        System.out.printf(
                "%s%,6d ms, %d calls failed, longest %,d ms%n",
                RESULT, (System.nanoTime() - began) / 1_000_000, failed.get(), longest / 1_000_000);
    }
}
