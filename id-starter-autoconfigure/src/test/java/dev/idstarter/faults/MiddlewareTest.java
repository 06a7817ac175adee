package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.druid.pool.DruidDataSource;
import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Node;
import dev.idstarter.internal.Text;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import dev.idstarter.internal.jdbc.JdbcStore;
import dev.idstarter.internal.jdbc.schema.JdbcSettings;
import dev.idstarter.internal.jdbc.schema.TableKind;
import dev.idstarter.internal.strategy.sharded.ShardRow;
import dev.idstarter.internal.strategy.sharded.ShardStore;
import dev.idstarter.testservers.Database;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Pools, proxies and drivers that do more with a statement than pass it on. */
class MiddlewareTest {

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
    void druidsSqlFirewallLetsEveryStatementThrough(Store store) throws SQLException {
        try (FaultSite site = new FaultSite(store);
                DruidDataSource druid = new DruidDataSource()) {
            druid.setUrl(site.database.url());
            druid.setUsername(site.database.user());
            druid.setPassword(site.database.password());
            druid.setFilters("stat,wall");

            Node node = site.node()
                    .bean("dataSource", DataSource.class, () -> druid)
                    .start();

            for (String tag : site.tags()) {
                assertThat(times(25, node.tag(tag)::nextString)).doesNotHaveDuplicates();
                assertThat(node.tag(tag).nextLongs(25)).doesNotHaveDuplicates();
                assertThat(node.status(tag).failed().count()).isZero();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aProxyThatReadsFromAStaleReplicaRepeatsNothingAndRaisesNoAlarm(boolean onlyUntilAWrite) {
        try (FaultSite primary = new FaultSite(Store.MYSQL);
                FaultSite replica = new FaultSite(Store.MYSQL)) {
            primary.node().start().close();
            replica.node().start().close();
            Splitter splitter = new Splitter(primary.database, replica.database, onlyUntilAWrite);
            Node node = primary.node()
                    .with("verify-interval=20ms")
                    .bean("dataSource", DataSource.class, () -> splitter)
                    .start();

            Node other = primary.node()
                    .tag("new", "strategy=sharded-step", "prefix=N")
                    .bean("dataSource", DataSource.class, () -> splitter)
                    .start();
            for (String tag : primary.tags()) {
                assertThat(flat(together(2, i -> times(50, (i == 0 ? node : other).tag(tag)::nextLong))))
                        .doesNotHaveDuplicates();
            }
            assertThat(other.tag("new").nextString()).endsWith("00000001");
            int before = splitter.commits.get();
            eventually(() -> assertThat(splitter.commits).hasValueGreaterThan(before + 20));

            for (String tag : primary.tags()) {
                assertThat(node.status(tag).state()).isEqualTo(State.ISSUING);
                assertThat(primary.backend.state(tag, "stops")).isEqualTo("0");
            }
        }
    }

    /** Sends plain reads to the replica: always, or as ProxySQL usually does, until the transaction has written or locked. */
    private static final class Splitter extends DriverManagerDataSource {
        final AtomicInteger commits = new AtomicInteger();
        private final Database primary;
        private final Database replica;

        private final boolean pins;

        Splitter(Database primary, Database replica, boolean pins) {
            this.pins = pins;
            this.primary = primary;
            this.replica = replica;
        }

        @Override
        public Connection getConnection() throws SQLException {
            Connection writer = primary.connect();
            Connection reader = replica.connect();
            AtomicBoolean pinned = new AtomicBoolean();
            return (Connection) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, args) -> {
                        switch (method.getName()) {
                            case "prepareStatement" -> {
                                if (!pinned.get() && args[0].toString().matches("SELECT (?!.* FOR UPDATE).*")) {
                                    return method.invoke(reader, args);
                                }
                                pinned.set(pins && !writer.getAutoCommit());
                            }
                            case "commit" -> {
                                pinned.set(false);
                                commits.incrementAndGet();
                            }
                            case "close" -> reader.close();
                            default -> {}
                        }
                        return method.invoke(writer, args);
                    });
        }
    }

    @Test
    void aDriverThatReplaysATransactionOnANewConnectionRepeatsNoNumber() {
        try (FaultSite site = new FaultSite(Store.MARIADB);
                HikariDataSource pool = site.sql().pool()) {
            Node other = site.node().start();
            other.tag("sharded").nextLong();
            pool.setJdbcUrl(
                    site.database.urlThrough(site.proxy).replace("://", ":sequential://") + "&transactionReplay=true");
            JdbcSettings tables = new JdbcSettings(
                    false,
                    JdbcSettings.InitializeSchema.NEVER,
                    Stream.of(TableKind.values())
                            .collect(Collectors.toMap(
                                    kind -> kind,
                                    kind -> kind == TableKind.SEGMENT
                                            ? "leafsegment"
                                            : kind == TableKind.STATE
                                                    ? "id_tag_state"
                                                    : kind == TableKind.DETAIL
                                                            ? "id_tag_detail"
                                                            : "id_" + Text.value(kind))));
            try (JdbcStore store = new JdbcStore(pool, false, pool, tables, Duration.ofSeconds(3))) {
                store.connect();

                assertThatThrownBy(() -> store.counterStore(ShardStore.class, "the test")
                                .change("sharded", 0, OptionalLong.of(0), row -> {
                                    site.proxy.cutAll();
                                    assertThat(other.tag("sharded").nextString())
                                            .endsWith("00000002");
                                    return new ShardRow(0, 2, 1, row.date(), 1, row.digits(), row.prefix());
                                }))
                        .hasMessageContaining("changed while it was locked");
            }
        }
    }
}
