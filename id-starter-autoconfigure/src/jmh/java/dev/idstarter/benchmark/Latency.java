package dev.idstarter.benchmark;

import dev.idstarter.IdGenerator;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.engine.tag.TagStatus;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.TcpProxy;
import java.time.Duration;
import java.util.Arrays;

/** The time of each {@code nextLong} at a steady 100,000 a second, with the store 20 ms away. */
final class Latency {

    private static final int PER_SECOND = 100_000;
    private static final int WARM_SECONDS = 5;
    private static final int MEASURED_SECONDS = 60;

    private Latency() {}

    static String measure(Database database) {
        try (TcpProxy proxy = TcpProxy.to(database.port());
                SqlBackend far = new SqlBackend(database.urlThrough(proxy), database.user(), database.password())) {
            proxy.latency(Duration.ofMillis(20));
            Node node = far.node().tag("t", "step=1000").start();
            long[] nanos = new long[MEASURED_SECONDS * PER_SECOND];
            pace(node.tag("t"), nanos, WARM_SECONDS * PER_SECOND);
            TagStatus warm = node.status("t");
            pace(node.tag("t"), nanos, nanos.length);
            TagStatus end = node.status("t");
            Arrays.sort(nanos);
            return "latency: p50 %,d ns, p99.9 %,d ns, max %,d ns; %d calls waited and %d reservations in %d s (%d waited while cold)%n"
                    .formatted(
                            nanos[nanos.length / 2],
                            nanos[(int) (nanos.length * 0.999)],
                            nanos[nanos.length - 1],
                            end.waits() - warm.waits(),
                            end.succeeded().count() - warm.succeeded().count(),
                            MEASURED_SECONDS,
                            warm.waits());
        }
    }

    private static void pace(IdGenerator ids, long[] nanos, int calls) {
        long began = System.nanoTime();
        long last = 0;
        for (int i = 0; i < calls; i++) {
            long due = began + i * (1_000_000_000L / PER_SECOND);
            long before;
            do {
                before = System.nanoTime();
            } while (before - due < 0);
            long id = ids.nextLong();
            nanos[i] = System.nanoTime() - before;
            if (id <= last) {
                throw new AssertionError(id + " came after " + last);
            }
            last = id;
        }
    }
}
