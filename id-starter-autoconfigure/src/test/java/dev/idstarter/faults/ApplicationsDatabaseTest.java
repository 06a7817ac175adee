package dev.idstarter.faults;

import static dev.idstarter.faults.Calls.untilItFails;
import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import com.alibaba.druid.pool.DruidDataSource;
import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.PgBouncer;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.TcpProxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.BeanDefinitionHolder;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.cloud.context.scope.refresh.RefreshScope;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The starter is on the application's current pool, credentials, host, schema and catalog, and leaves nothing there. */
class ApplicationsDatabaseTest {

    private static DataSource pool(String kind, String url, Database login) {
        switch (kind) {
            case "druid" -> {
                DruidDataSource pool = new DruidDataSource();
                pool.setUrl(url);
                pool.setUsername(login.user());
                pool.setPassword(login.password());
                pool.setMaxActive(1);
                return pool;
            }
            case "dbcp2" -> {
                BasicDataSource pool = new BasicDataSource();
                pool.setUrl(url);
                pool.setUsername(login.user());
                pool.setPassword(login.password());
                pool.setMaxTotal(1);
                pool.setTestOnBorrow(false);
                return pool;
            }
            default -> {
                return new SqlBackend(url, login.user(), login.password()).pool();
            }
        }
    }

    private static Node.Builder on(FaultSite site, DataSource source) {
        return site.node().bean("dataSource", DataSource.class, () -> source);
    }

    /** As {@code @Bean @RefreshScope} on a method that returns the type. */
    private static <T> Node refreshable(FaultSite site, Class<T> type, Supplier<DataSource> pools) {
        return site.node()
                .bean("refreshScope", RefreshScope.class, RefreshScope::new)
                .customize(context -> {
                    RootBeanDefinition target = new RootBeanDefinition(type, () -> type.cast(pools.get()));
                    target.setScope("refresh");
                    context.removeBeanDefinition("dataSource");
                    context.registerBeanDefinition(
                            "dataSource",
                            ScopedProxyUtils.createScopedProxy(
                                            new BeanDefinitionHolder(target, "dataSource"), context, true)
                                    .getBeanDefinition());
                })
                .start();
    }

    @ParameterizedTest
    @CsvSource({
        "hikari, javax.sql.DataSource",
        "hikari, com.zaxxer.hikari.HikariDataSource",
        "dbcp2, javax.sql.DataSource"
    })
    void aRefreshedDataSourceIsFollowedToACopyWithAnotherUser(String kind, Class<?> type) {
        try (FaultSite old = new FaultSite(Store.MARIADB);
                FaultSite copy = new FaultSite(Store.MARIADB)) {
            AtomicReference<Database> current = new AtomicReference<>(old.database);
            Node a = refreshable(old, type, () -> pool(kind, current.get().url(), current.get()));
            copy.sql().runSchemaScript();
            for (String table : List.of("leafsegment", "id_sequence", "id_tag_state")) {
                ((SqlServer) old.server)
                        .admin()
                        .execute("INSERT INTO %s.%s SELECT * FROM %s.%2$s"
                                .formatted(copy.database.name(), table, old.database.name()));
            }

            current.set(copy.database);
            a.context().getBean(RefreshScope.class).refreshAll();
            Node b = copy.node().start();

            for (String tag : old.tags()) {
                assertThat(times(25, a.tag(tag)::nextLong))
                        .doesNotContainAnyElementsOf(times(25, b.tag(tag)::nextLong));
            }
            assertThat(old.backend.counter("segment")).isEqualTo(10);
        }
    }

    @Test
    void anOverriddenPasswordIsUsedUnderHikarisLegacySwitch() {
        String legacy = "com.zaxxer.hikari.legacy.supportUserPassDataSourceOverride";
        System.setProperty(legacy, "true");
        try (FaultSite site = new FaultSite(Store.POSTGRESQL)) {
            HikariDataSource pool = new HikariDataSource() {
                @Override
                public String getPassword() {
                    return site.database.password();
                }
            };
            pool.setJdbcUrl(site.database.url());
            pool.setUsername(site.database.user());

            assertThat(on(site, pool).start().tag("segment").nextLongs(25)).endsWith(25);
        } finally {
            System.clearProperty(legacy);
        }
    }

    /** Both hosts lead to one database, so the second one's proxy tells whether anybody came. */
    @ParameterizedTest
    @CsvSource({
        "MARIADB, hikari, :sequential://, ''",
        "MARIADB, dbcp2, :sequential://, ''",
        "MYSQL, hikari, ://, &failOverReadOnly=false",
        "POSTGRESQL, hikari, ://, ''"
    })
    @Tag("slow")
    void aSlowPrimaryIsNotLeftForTheNextHost(Store store, String kind, String mode, String options) {
        try (FaultSite site = new FaultSite(store);
                TcpProxy replica = TcpProxy.to(site.server.port())) {
            String url = site.database
                    .urlThrough(site.proxy)
                    .replaceFirst("://([^:]+):(\\d+)", mode + "$1:$2,$1:" + replica.port());
            Node node = on(site, pool(kind, url + options, site.database))
                    .with("timeout=1s")
                    .start();
            var visited = replica.cutBefore(Pattern.compile(".+"));

            site.proxy.latency(Duration.ofSeconds(4));
            for (int second = 0; second < 3; second++) {
                assertThat(untilItFails(node.tag("sharded")).thrown()).isInstanceOf(StoreUnavailableException.class);
            }
            site.proxy.heal();

            assertComesBack(node, site);
            assertThat(visited).isNotDone();
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, druid", "POSTGRESQL, dbcp2", "MYSQL, druid", "MARIADB, dbcp2"})
    void aTenantLeftOnAPooledConnectionGetsNoReservationAndStaysThere(Store store, String kind) throws SQLException {
        try (FaultSite site = new FaultSite(store)) {
            boolean postgres = store == Store.POSTGRESQL;
            String tenant = site.database.name() + "tenant";
            ((SqlServer) site.server).admin().execute(postgres ? "SELECT 1" : grant(tenant, site.database));
            site.database.execute("CREATE SCHEMA " + tenant);
            DataSource pool = pool(kind, site.database.url(), site.database);
            Node node = on(site, pool).start();
            try (Connection connection = pool.getConnection()) {
                if (postgres) {
                    connection.setSchema(tenant);
                } else {
                    connection.setCatalog(tenant);
                }
            }

            site.tags().forEach(tag -> assertThat(node.tag(tag).nextLongs(25)).hasSize(25));

            assertThat(site.backend.counter("segment")).isGreaterThanOrEqualTo(25);
            String where = postgres ? "SELECT current_schema()" : "SELECT DATABASE()";
            assertThat(new JdbcTemplate(pool).queryForObject(where, String.class))
                    .isEqualTo(tenant);
        }
    }

    private static String grant(String catalog, Database login) {
        return "GRANT ALL ON " + catalog + ".* TO " + login.user();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hikari", "dbcp2"})
    void nothingOutlivesATransactionBehindPgBouncer(String kind) {
        try (FaultSite site = new FaultSite(Store.POSTGRESQL)) {
            site.database.execute(
                    "ALTER DATABASE " + site.database.name() + " SET default_transaction_isolation = serializable");
            try (PgBouncer bouncer = PgBouncer.before(site.database);
                    SqlBackend application =
                            new SqlBackend(bouncer.url(), site.database.user(), site.database.password())) {
                String settings = "SELECT name || '=' || setting || ' from ' || source FROM pg_settings"
                        + " WHERE name ~ 'isolation|timeout|search_path|read_only'";
                List<String> before = application.sql().queryForList(settings, String.class);

                try (Node node =
                        on(site, pool(kind, bouncer.url(), site.database)).start()) {
                    site.tags().forEach(tag -> times(25, node.tag(tag)::nextLong));
                }

                assertThat(application.sql().queryForList(settings, String.class))
                        .contains("default_transaction_isolation=serializable from database")
                        .isEqualTo(before);
            }
        }
    }

    /** The handshakes that began in the silence are never answered. */
    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"hikari", "hikari on an object", "dbcp2"})
    void connectsThatAreStuckForEverHoldNoStoreThread(String kind) {
        try (FaultSite site = new FaultSite(Store.POSTGRESQL)) {
            String url = site.database.urlThrough(site.proxy) + "&socketTimeout=300";
            DataSource source = pool(kind, url, site.database);
            if (source instanceof BasicDataSource dbcp2) {
                dbcp2.setMaxTotal(-1);
            } else if (kind.endsWith("object")) {
                ((HikariDataSource) source).setDataSource(new DriverManagerDataSource(url));
            }
            Node node = on(site, source).with("timeout=300ms").start();

            site.proxy.latency(Duration.ofMinutes(1));
            site.proxy.cutAll();
            eventually(() -> {
                site.tags().forEach(tag -> untilItFails(node.tag(tag)));
                assertThat(threadsInAHandshake()).isGreaterThanOrEqualTo(4);
            });
            site.proxy.heal();

            assertComesBack(node, site);
        }
    }

    private static void assertComesBack(Node node, FaultSite site) {
        for (String tag : site.tags()) {
            eventually(
                    () -> assertThatNoException().isThrownBy(() -> node.tag(tag).nextLongs(25)));
        }
    }

    private static long threadsInAHandshake() {
        return Thread.getAllStackTraces().values().stream()
                .filter(stack -> List.of(stack).toString().contains("org.postgresql.Driver.connect"))
                .count();
    }
}
