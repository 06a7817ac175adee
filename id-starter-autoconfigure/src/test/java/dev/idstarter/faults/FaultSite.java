package dev.idstarter.faults;

import dev.idstarter.harness.Backend;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.Programs;
import dev.idstarter.testservers.RedisCluster;
import dev.idstarter.testservers.RedisServer;
import dev.idstarter.testservers.ServerProcess;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;
import dev.idstarter.testservers.TcpProxy;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettucePoolingClientConfiguration;

/** An empty store on a server that a test may hurt, with a proxy before it. The server goes on to the next test. */
final class FaultSite implements AutoCloseable {

    enum Store {
        MYSQL,
        MARIADB,
        POSTGRESQL,
        REDIS,
        REDIS_POOLED,
        REDIS_JEDIS;

        boolean isSql() {
            return !name().startsWith("REDIS");
        }
    }

    /** Lettuce as it is after a long outage, when it waits longest before it reconnects. */
    private static final ClientResources SLOW_TO_RECONNECT = ClientResources.builder()
            .reconnectDelay(Delay.constant(Duration.ofSeconds(30)))
            .build();

    private static final Map<Store, ServerProcess> SERVERS = new EnumMap<>(Store.class);
    private static RedisCluster cluster;

    final Store store;
    final ServerProcess server;
    final TcpProxy proxy;
    final Backend backend;
    /** Null on Redis. */
    final Database database;

    private boolean killed;

    FaultSite(Store store) {
        this.store = store;
        this.server = server(store);
        this.proxy = TcpProxy.to(server.port());
        this.database = server instanceof SqlServer sql ? sql.newDatabase() : null;
        this.backend = database != null
                ? SqlBackend.on(database)
                : new RedisBackend(RedisBackend.address(server.port()), () -> redis(server.port()));
    }

    static ServerProcess server(Store store) {
        return SERVERS.computeIfAbsent(
                store.isSql() ? store : Store.REDIS,
                key -> key.isSql() ? SqlServer.start(Kind.valueOf(key.name())) : RedisServer.start());
    }

    static RedisCluster cluster() {
        if (cluster == null) {
            cluster = RedisCluster.start();
        }
        return cluster;
    }

    static LettuceConnectionFactory slowToReconnect(RedisConfiguration address, boolean pooled) {
        LettuceClientConfiguration.LettuceClientConfigurationBuilder client =
                pooled ? LettucePoolingClientConfiguration.builder() : LettuceClientConfiguration.builder();
        return new LettuceConnectionFactory(
                address,
                client.clientResources(SLOW_TO_RECONNECT)
                        .shutdownQuietPeriod(Duration.ZERO)
                        .build());
    }

    private RedisConnectionFactory redis(int port) {
        return store == Store.REDIS_JEDIS
                ? new JedisConnectionFactory(RedisBackend.address(port))
                : slowToReconnect(RedisBackend.address(port), store == Store.REDIS_POOLED);
    }

    /** A node with the tag {@code segment}, which holds ten numbers, and on SQL the tag {@code sharded}, of one row. */
    Node.Builder node() {
        Node.Builder node = backend.node().tag("segment", "step=10", "headroom=0");
        return store.isSql() ? node.tag("sharded", "strategy=sharded-step", "shards=1") : node;
    }

    Node.Builder nodeBehindProxy() {
        return store.isSql()
                ? node().bean("dataSource", DataSource.class, () -> {
                    var pool = sql().pool();
                    pool.setJdbcUrl(database.urlThrough(proxy));
                    return pool;
                })
                : node().bean("redis", RedisConnectionFactory.class, () -> redis(proxy.port()));
    }

    List<String> tags() {
        return store.isSql() ? List.of("segment", "sharded") : List.of("segment");
    }

    SqlBackend sql() {
        return (SqlBackend) backend;
    }

    /** Copies the server's files. The result puts them back, and restarts it. */
    Runnable backUp() {
        String files = server.folder()
                .resolve(store.isSql() ? "data" : "appendonlydir")
                .toString();
        server.freeze();
        Programs.run(List.of("cp", "-a", files, files + ".copy"));
        server.thaw();
        return () -> {
            killServer();
            Programs.run(List.of("rm", "-r", files));
            Programs.run(List.of("mv", files + ".copy", files));
            restartServer();
        };
    }

    void killServer() {
        killed = true;
        server.kill();
    }

    void restartServer() {
        server.restart();
        killed = false;
        if (store.isSql()) {
            sql().reconnect();
        }
    }

    /** Also mends what a failed test has left broken. */
    @Override
    public void close() {
        server.thaw();
        proxy.close();
        backend.close();
        if (killed) {
            server.restart();
        }
    }
}
