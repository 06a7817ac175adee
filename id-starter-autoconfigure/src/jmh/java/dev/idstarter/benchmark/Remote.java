package dev.idstarter.benchmark;

import dev.idstarter.IdGenerator;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RangeServer;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.engine.tag.TagStatus;
import dev.idstarter.testservers.Database;

/** A remote tag beside a local one on the same MySQL, both with default settings, at a steady million IDs a second. */
final class Remote {

    private static final int PER_SECOND = 1_000_000;
    private static final int WARM_SECONDS = 5;
    private static final int MEASURED_SECONDS = 10;

    private Remote() {}

    /** One tag's rounds. */
    private static final class Tally {
        long calls;
        long elapsedNanos;
        long busyNanos;
        long waits;
        long reservations;

        double rate() {
            return (double) calls * 1e9 / (double) elapsedNanos;
        }

        double nanosPerCall() {
            return (double) busyNanos / (double) calls;
        }

        @Override
        public String toString() {
            return "%,.0f IDs/s, %.2f ns a call, %d calls waited, %d reservations"
                    .formatted(rate(), nanosPerCall(), waits, reservations);
        }
    }

    static String measure(Database database, int rounds) {
        try (SqlBackend store = SqlBackend.on(database);
                RangeServer server = new RangeServer(
                        store.node().tag("remote", "max-buffer=0").start());
                Node client = Node.builder(node -> {})
                        .with("remote.urls=" + server.url())
                        .tag("remote", "store=remote")
                        .start()) {
            Node direct = store.node().tag("local").start();
            Tally local = new Tally();
            Tally remote = new Tally();
            pace(direct, "local", WARM_SECONDS, new Tally());
            pace(client, "remote", WARM_SECONDS, new Tally());
            for (int round = 0; round < rounds; round++) {
                pace(direct, "local", MEASURED_SECONDS, local);
                pace(client, "remote", MEASURED_SECONDS, remote);
            }
            return "local: %s%nremote: %s%nremote / local: rate %.3f, calls per busy second %.3f%n"
                    .formatted(
                            local, remote, remote.rate() / local.rate(), local.nanosPerCall() / remote.nanosPerCall());
        }
    }

    /** A thousand calls each millisecond, timed together, since a clock read costs more than a call. */
    private static void pace(Node node, String tag, int seconds, Tally tally) {
        IdGenerator ids = node.tag(tag);
        TagStatus before = node.status(tag);
        long began = System.nanoTime();
        long last = 0;
        for (int milli = 0; milli < seconds * 1000; milli++) {
            long from;
            do {
                from = System.nanoTime();
            } while (from - began < milli * 1_000_000L);
            last = burst(ids, last);
            tally.busyNanos += System.nanoTime() - from;
        }
        tally.elapsedNanos += System.nanoTime() - began;
        tally.calls += (long) seconds * PER_SECOND;
        TagStatus after = node.status(tag);
        tally.waits += after.waits() - before.waits();
        tally.reservations += after.succeeded().count() - before.succeeded().count();
    }

    private static long burst(IdGenerator ids, long above) {
        long last = above;
        for (int i = 0; i < PER_SECOND / 1000; i++) {
            long id = ids.nextLong();
            if (id <= last) {
                throw new AssertionError(id + " came after " + last);
            }
            last = id;
        }
        return last;
    }
}
