package dev.idstarter.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.IdDataSource;
import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Which database gets the counters, and through which connections. */
class DataSourceTest {

    @RegisterExtension
    final Logs logs = new Logs();

    @AutoClose
    private final SqlBackend application = SqlBackend.h2();

    @AutoClose
    private final SqlBackend counters = SqlBackend.h2();

    static class Candidate {
        @Bean
        @IdDataSource
        DataSource counters(SqlBackend backend) {
            return backend.pool();
        }
    }

    static class NoCandidate {
        @Bean(defaultCandidate = false)
        @IdDataSource
        DataSource counters(SqlBackend backend) {
            return backend.pool();
        }
    }

    private Node.Builder on(DataSource source) {
        return application.node().tag("t", "step=10").bean("dataSource", DataSource.class, () -> source);
    }

    private static DataSource byTenant(DataSource target) {
        AbstractRoutingDataSource routing = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return "tenant";
            }
        };
        routing.setTargetDataSources(Map.of("tenant", target));
        routing.afterPropertiesSet();
        return routing;
    }

    @Test
    void anUnsupportedDatabaseIsRefusedByName() {
        assertThat(on(new DriverManagerDataSource("jdbc:hsqldb:mem:unsupported"))
                        .refusal())
                .contains("'HSQL Database Engine' is not supported", "MySQL, MariaDB, PostgreSQL or H2");
    }

    @Test
    void aRoutingDataSourceIsRefusedEvenBehindAProxy() {
        try (HikariDataSource pool = application.pool()) {
            assertThat(on(byTenant(pool)).refusal()).contains("AbstractRoutingDataSource", "@IdDataSource");
            assertThat(on(new LazyConnectionDataSourceProxy(byTenant(pool))).refusal())
                    .contains("AbstractRoutingDataSource", "@IdDataSource");
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Candidate.class, NoCandidate.class})
    void theIdDataSourceHoldsTheCounters(Class<?> configuration) {
        try (HikariDataSource pool = application.pool()) {
            Node node = on(byTenant(pool))
                    .customize(context -> {
                        context.getBeanFactory().registerSingleton("backend", counters);
                        context.register(configuration);
                    })
                    .start();

            assertThat(node.tag("t").nextLong()).isEqualTo(1);
            assertThat(counters.counter("t")).isEqualTo(10);
            assertThat(application.sql().queryForList("SHOW TABLES")).isEmpty();
            assertThat(logs.warnings()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lazy", "transaction-aware", "both", "aspect"})
    void aHikariPoolBehindProxiesGetsAPrivatePool(String proxy) throws SQLException {
        try (HikariDataSource pool = application.pool();
                Connection first = pool.getConnection();
                Connection last = pool.getConnection()) {
            DataSource source = switch (proxy) {
                case "lazy" -> new LazyConnectionDataSourceProxy(pool);
                case "transaction-aware" -> new TransactionAwareDataSourceProxy(pool);
                case "both" -> new TransactionAwareDataSourceProxy(new LazyConnectionDataSourceProxy(pool));
                default -> (DataSource) new ProxyFactory(pool).getProxy();
            };

            assertThat(on(source).start().tag("t").nextLongs(25)).endsWith(25);
            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isEqualTo(pool.getMaximumPoolSize());
            assertThat(first).isNotSameAs(last);
            assertThat(logs.warnings()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"schema", "init SQL", "driver property"})
    void thePrivatePoolKeepsTheSettingsThatChooseTheSchema(String setting) {
        SqlServer server = (SqlServer) FaultSite.server(Store.POSTGRESQL);
        try (SqlBackend postgres = SqlBackend.on(server.newDatabase())) {
            postgres.sql().execute("CREATE SCHEMA ids");
            HikariDataSource pool = postgres.pool();
            switch (setting) {
                case "schema" -> pool.setSchema("ids");
                case "init SQL" -> pool.setConnectionInitSql("SET search_path = ids");
                default -> pool.addDataSourceProperty("currentSchema", "ids");
            }

            on(pool).start().close();

            assertThat(postgres.rows("ids.leafsegment")).hasSize(1);
            assertThat(pool.getDataSourceProperties()).doesNotContainKey("socketTimeout");
        }
    }

    @Test
    void anInMemoryDatabaseOutlivesTheStartersConnections() {
        SqlBackend memory = new SqlBackend("jdbc:h2:mem:" + UUID.randomUUID(), "sa", "");
        HikariDataSource unused = memory.pool();
        // Below Hikari's own minimum, which it applies only when it starts.
        unused.setMaxLifetime(1);

        assertThat(on(unused).start().tag("t").nextLongs(25)).endsWith(25);
    }

    @ParameterizedTest
    @ValueSource(strings = {"MYSQL", "MARIADB"})
    void aTableWithoutTransactionsIsRefusedInAnsiMode(Store store) {
        try (FaultSite site = new FaultSite(store)) {
            site.sql().createExistingTables();
            site.database.execute("ALTER TABLE id_sequence ENGINE = MyISAM");
            HikariDataSource pool = site.sql().pool();
            pool.setConnectionInitSql("SET sql_mode = 'ANSI'");
            Node.Builder node = site.node().bean("dataSource", DataSource.class, () -> pool);

            assertThat(node.refusal()).contains("id_sequence uses the engine MyISAM");
            assertThat(node.with("jdbc.sequence-table=" + site.database.name() + ".id_sequence")
                            .refusal())
                    .contains(".id_sequence uses the engine MyISAM");
        }
    }

    @Test
    void aBinaryLogOfStatementsIsRefusedBeforeAnyWrite() {
        try (SqlServer server = SqlServer.start(Kind.MARIADB, "--log-bin=binlog", "--binlog-format=STATEMENT");
                SqlBackend backend = SqlBackend.on(server.newDatabase())) {
            assertThat(backend.node().tag("t").refusal()).contains("binlog_format", "STATEMENT", "MIXED");
            assertThat(backend.sql().queryForList("SHOW TABLES")).isEmpty();

            server.admin().execute("SET GLOBAL binlog_format = MIXED");
            assertThat(backend.node().tag("t").start().tag("t").nextLong()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "REVOKE UPDATE ON id_sequence FROM CURRENT_USER | permission denied for table id_sequence",
                "ALTER TABLE id_sequence RENAME TO gone | relation \"id_sequence\" does not exist"
            })
    void aFailureGivesTheServersOwnReason(String mistake, String reason) {
        try (FaultSite site = new FaultSite(Store.POSTGRESQL)) {
            Node node = site.node().with("timeout=500ms").start();

            site.database.execute(mistake);

            assertThat(Calls.untilItFails(node.tag("sharded")).thrown()).hasMessageContaining(reason);
        }
    }
}
