package dev.idstarter.remote;

import dev.idstarter.harness.Backend;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RangeServer;
import dev.idstarter.harness.SqlBackend;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** Servers and clients of one test, on databases of its own. */
abstract class RemoteFixture {

    final SqlBackend store = SqlBackend.h2();
    private final List<AutoCloseable> open = new CopyOnWriteArrayList<>(List.of(store));

    @AfterEach
    void close() throws Exception {
        for (int i = open.size() - 1; i >= 0; i--) {
            open.get(i).close();
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        open.add(resource);
        return resource;
    }

    RangeServer serve(Node.Builder node) {
        return closing(new RangeServer(node.start()));
    }

    /** With the tag {@code t}, of which it holds nothing itself. */
    RangeServer server(Backend on, String... settings) {
        return serve(on.node().tag("t", settings).with("tags[t].max-buffer=0"));
    }

    /** With no DataSource, and the tag {@code t}, of which it leases ten numbers at a time. */
    Node.Builder client(RangeServer... servers) {
        return client(Stream.of(servers).map(RangeServer::url).collect(Collectors.joining(",")))
                .tag("t", "step=10", "headroom=0");
    }

    Node.Builder client(String urls) {
        return Node.builder(open::add).with("remote.urls=" + urls).everyTag("store", "remote");
    }

    /** A database as the store is now. */
    SqlBackend copy() {
        SqlBackend copy = closing(SqlBackend.h2());
        store.sql().queryForList("SCRIPT NOPASSWORDS", String.class).stream()
                .filter(statement -> !statement.startsWith("CREATE USER"))
                .forEach(copy.sql()::execute);
        return copy;
    }

    static void down(RangeServer server) {
        server.handleWith((exchange, route) -> RangeServer.send(exchange, 502, Map.of(), ""));
    }

    static void up(RangeServer server) {
        server.handleWith(RangeServer::answer);
    }
}
