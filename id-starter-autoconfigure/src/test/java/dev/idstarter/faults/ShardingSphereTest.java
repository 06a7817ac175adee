package dev.idstarter.faults;

import static dev.idstarter.faults.Calls.awaitState;
import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.ClassUtils;

/** ShardingSphere's driver inside Hikari, with its default of sending a transaction's reads to a replica that lags. */
@Tag("slow")
class ShardingSphereTest {

    private static final String SOURCE = """
              %s:
                dataSourceClassName: com.zaxxer.hikari.HikariDataSource
                jdbcUrl: "%s"
                username: %s
                password: %s
            """;

    private static final String RULES = """
            rules:
            - !READWRITE_SPLITTING
              dataSourceGroups:
                split:
                  writeDataSourceName: primary
                  readDataSourceNames: [replica]
            - !SINGLE
              tables: ["*.*"]
            """;

    @Test
    void noIdRepeatsAndNoTagStops(@TempDir Path folder) throws IOException {
        assumeTrue(ClassUtils.isPresent("org.apache.shardingsphere.driver.ShardingSphereDriver", null), "needs -Pslow");
        try (SqlServer primary = SqlServer.start(Kind.MYSQL, "--log-bin=binlog", "--server-id=1");
                SqlServer replica = SqlServer.start(Kind.MYSQL, "--server-id=2")) {
            replica.admin()
                    .execute(
                            "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '" + Loopback.HOST + "', SOURCE_PORT = "
                                    + primary.port() + ", SOURCE_USER = 'root', GET_SOURCE_PUBLIC_KEY = 1,"
                                    + " SOURCE_DELAY = 2",
                            "START REPLICA");
            Database written = primary.newDatabase();
            Database read =
                    new Database(Kind.MYSQL, replica.port(), written.name(), written.user(), written.password());
            try (SqlBackend store = SqlBackend.on(written)) {
                store.runSchemaScript();
                eventually(() -> assertThatCode(() -> read.execute("SELECT * FROM id_tag_detail"))
                        .doesNotThrowAnyException());
                Path yaml = Files.writeString(
                        folder.resolve("sphere.yaml"),
                        "databaseName: ids\ndataSources:\n" + source("primary", written) + source("replica", read)
                                + RULES);

                issue(store, yaml);

                try (SqlBackend copy = SqlBackend.on(read)) {
                    eventually(() -> assertThat(copy.counter("plain")).isEqualTo(store.counter("plain")));
                }
            }
        }
    }

    private static void issue(SqlBackend store, Path yaml) {
        MovableClock clock = MovableClock.at("2018-07-30T12:00:00Z");
        List<String> tags = List.of("plain", "dated", "sharded");
        Node.Builder builder = store.node()
                .clock(clock)
                .with("verify-interval=200ms", "timeout=10s", "startup-timeout=2m")
                .bean("dataSource", DataSource.class, () -> {
                    HikariDataSource pool = new HikariDataSource();
                    pool.setDriverClassName("org.apache.shardingsphere.driver.ShardingSphereDriver");
                    pool.setJdbcUrl("jdbc:shardingsphere:absolutepath:" + yaml);
                    return pool;
                })
                .tag("plain", "step=50", "headroom=0")
                .tag("dated", "step=50", "headroom=0", "date-pattern=yyyyMMdd", "digits=8")
                .tag("sharded", "strategy=sharded-step", "prefix=S");
        List<Node> nodes = List.of(builder.start(), builder.start());
        long began = System.nanoTime();

        List<String> ids = flat(together(6, i -> {
            List<String> own = new ArrayList<>();
            while (Calls.since(began).toSeconds() < 6) {
                if (Calls.since(began).toSeconds() >= 3) {
                    clock.set("2018-07-31T00:00:00Z");
                }
                own.add(nodes.get(i % 2).tag(tags.get(i / 2)).nextString());
            }
            return own;
        }));

        System.out.printf("Behind ShardingSphere: %,d IDs%n", ids.size());
        assertThat(new HashSet<>(ids).size()).isEqualTo(ids.size()).isGreaterThan(1000);
        assertThat(tags).allSatisfy(tag -> assertThat(store.state(tag, "stops")).isEqualTo("0"));
        store.setCounter("plain", 5);
        nodes.forEach(node -> awaitState(node, List.of("plain"), State.STOPPED));
    }

    private static String source(String name, Database database) {
        return SOURCE.formatted(name, database.url(), database.user(), database.password());
    }
}
