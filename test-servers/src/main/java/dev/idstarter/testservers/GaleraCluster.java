package dev.idstarter.testservers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Two MariaDB nodes that both take writes. */
public record GaleraCluster(SqlServer first, SqlServer second) implements AutoCloseable {

    private record Member(UUID id, String address) {}

    /**
     * The nodes begin as two that have lost power at the same position, and form their cluster again when they meet. So
     * they need no state transfer, whose scripts come only with the Debian package that also installs a service.
     */
    public static GaleraCluster start() {
        Path provider = Programs.require(Path.of("/usr/lib/galera/libgalera_smm.so"));
        UUID history = UUID.randomUUID();
        List<Member> members = Stream.generate(() -> new Member(UUID.randomUUID(), freeAddress()))
                .limit(2)
                .toList();
        GaleraCluster cluster = new GaleraCluster(
                node(provider, history, members, members.get(0)), node(provider, history, members, members.get(1)));
        CompletableFuture<Void> first = CompletableFuture.runAsync(cluster.first::restart);
        cluster.second.restart();
        first.join();
        cluster.awaitStatus("wsrep_ready", "ON");
        return cluster;
    }

    private static SqlServer node(Path provider, UUID history, List<Member> members, Member self) {
        Member one = members.get(0);
        Member other = members.get(1);
        SqlServer server = MySqlServer.mariadb(List.of(
                "--wsrep-on",
                "--wsrep-provider=" + provider,
                "--wsrep-cluster-address=gcomm://" + one.address() + "," + other.address(),
                "--wsrep-node-address=" + self.address(),
                "--wsrep-start-position=" + history + ":0",
                "--wsrep-sst-method=skip",
                "--wsrep-provider-options=gcache.size=16M;gmcast.listen_addr=tcp://" + self.address()
                        + ";ist.recv_addr=" + freeAddress(),
                "--binlog-format=ROW",
                "--innodb-autoinc-lock-mode=2"));
        Path data = server.folder().resolve("data");
        try {
            Files.writeString(data.resolve("grastate.dat"), "version: 2.1\nuuid: " + history + "\nseqno: 0\n");
            Files.writeString(data.resolve("gvwstate.dat"), """
                    my_uuid: %s
                    #vwbeg
                    view_id: 3 %s 2
                    bootstrap: 0
                    member: %s 0
                    member: %s 0
                    #vwend
                    """.formatted(self.id(), one.id(), one.id(), other.id()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return server;
    }

    private static String freeAddress() {
        return Loopback.HOST + ":" + Loopback.freePort();
    }

    private void awaitStatus(String name, String value) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
        for (SqlServer node : List.of(first, second)) {
            while (!value.equals(status(node, name))) {
                if (System.nanoTime() - deadline > 0) {
                    throw new IllegalStateException(name + " did not become " + value + ":\n" + node.log());
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            }
        }
    }

    private static String status(SqlServer node, String name) {
        try (Connection connection = node.admin().connect();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SHOW STATUS LIKE '" + name + "'")) {
            return row.next() ? row.getString(2) : "";
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public List<Integer> ports() {
        return List.of(first.port(), second.port());
    }

    @Override
    public void close() {
        second.close();
        first.close();
    }
}
