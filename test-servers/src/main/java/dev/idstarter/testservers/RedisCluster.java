package dev.idstarter.testservers;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real Redis Cluster of three primaries. A fault strikes all of them; {@link #nodes()} gives each alone. */
public final class RedisCluster implements Server {

    private static final int PRIMARIES = 3;
    private static final int SLOTS = 16_384;

    private static @Nullable RedisCluster shared;

    private final List<RedisServer> nodes = new ArrayList<>();

    private RedisCluster() {}

    /** Starts a cluster of the caller's own, with these options on each node. */
    public static RedisCluster start(String... options) {
        RedisCluster cluster = new RedisCluster();
        for (int i = 0; i < PRIMARIES; i++) {
            cluster.addPrimary(i, options);
        }
        cluster.awaitAllSlots();
        return cluster;
    }

    /** This JVM's one cluster, for tests that keep to keys of their own and don't hurt it. */
    public static synchronized RedisCluster shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    public List<RedisServer> nodes() {
        return List.copyOf(nodes);
    }

    /** Each node as {@code host:port}. */
    public List<String> addresses() {
        return nodes.stream().map(node -> Loopback.HOST + ":" + node.port()).toList();
    }

    /** Runs one command on the node that holds its key. */
    public String call(String... words) {
        return nodes.get(0).call(words);
    }

    @Override
    public void freeze() {
        nodes.forEach(Server::freeze);
    }

    @Override
    public void thaw() {
        nodes.forEach(Server::thaw);
    }

    @Override
    public void kill() {
        nodes.forEach(Server::kill);
    }

    @Override
    public void restart() {
        kill();
        nodes.forEach(Server::restart);
        awaitAllSlots();
    }

    @Override
    public void close() {
        nodes.forEach(Server::close);
    }

    private void addPrimary(int index, String... options) {
        String busPort = Integer.toString(Loopback.freePort());
        RedisServer node = RedisServer.start(
                Stream.concat(Stream.of("--cluster-enabled", "yes", "--cluster-port", busPort), Stream.of(options))
                        .toArray(String[]::new));
        int first = index * SLOTS / PRIMARIES;
        int last = (index + 1) * SLOTS / PRIMARIES - 1;
        node.call("cluster", "addslotsrange", Integer.toString(first), Integer.toString(last));
        node.call("cluster", "set-config-epoch", Integer.toString(index + 1));
        nodes.forEach(other -> other.call("cluster", "meet", Loopback.HOST, Integer.toString(node.port()), busPort));
        nodes.add(node);
    }

    private void awaitAllSlots() {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
        for (RedisServer node : nodes) {
            while (!node.call("cluster", "info").contains("cluster_state:ok")) {
                if (System.nanoTime() - deadline > 0) {
                    throw new IllegalStateException("The cluster did not form:\n" + node.log());
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
            }
        }
    }
}
