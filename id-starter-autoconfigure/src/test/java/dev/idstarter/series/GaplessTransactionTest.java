package dev.idstarter.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.IdGenerationException;
import dev.idstarter.IdSeries;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.TransactionTemplate;

/** Which transactions a gapless series joins. */
class GaplessTransactionTest extends SeriesFixture {

    @Test
    void aCallOutsideAWritableTransactionOnItsDataSourceIsRefused() {
        Node node = node().bean("dataSource", DataSource.class, () -> {
                    HikariDataSource pool = store.pool();
                    pool.setAutoCommit(false);
                    return pool;
                })
                .tag("bill", SERIES, GAPLESS)
                .start();
        IdSeries bills = series(node, "bill");
        JdbcTemplate jdbc = new JdbcTemplate(node.context().getBean(DataSource.class));
        TransactionTemplate readOnly = transactions(node);
        readOnly.setReadOnly(true);
        TransactionTemplate supports = transactions(node);
        supports.setPropagationBehavior(TransactionDefinition.PROPAGATION_SUPPORTS);
        TransactionTemplate elsewhere =
                new TransactionTemplate(new JdbcTransactionManager(store.sql().getDataSource()));

        assertThatThrownBy(bills::nextLong)
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContainingAll("Tag 'bill'", "none is open");
        assertThatThrownBy(() -> bills.continueAfter(5)).hasMessageContaining("none is open");
        assertThatThrownBy(() -> readOnly.execute(status -> bills.nextLong())).hasMessageContaining("read-only");
        for (TransactionTemplate other : List.of(supports, elsewhere)) {
            assertThatThrownBy(() -> other.execute(status -> {
                        // This binds a connection that nobody will commit.
                        jdbc.execute("SELECT 1");
                        return bills.nextLong();
                    }))
                    .hasMessageContaining("none is open");
        }
        assertThat(bills.peek()).isEqualTo("1");
    }

    @Test
    void underJpaARollbackGivesTheNumberBackAndATimeoutDoomsTheTransaction() {
        Node node = node().with("timeout=1s").tag("bill", SERIES, GAPLESS).start();
        IdSeries bills = series(node, "bill");
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(node.context().getBean(DataSource.class));
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(PersistenceManagedTypes.of());
        factory.afterPropertiesSet();
        TransactionTemplate jpa = new TransactionTemplate(new JpaTransactionManager(factory.getObject()));
        jpa.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);

        jpa.executeWithoutResult(status -> {
            assertThat(bills.nextLong()).isEqualTo(1);
            status.setRollbackOnly();
        });
        jpa.executeWithoutResult(status -> {
            assertThat(bills.nextLong()).isEqualTo(1);
            assertThatThrownBy(() -> jpa.executeWithoutResult(nested ->
                            assertThatThrownBy(bills::nextLong).isInstanceOf(ConcurrencyFailureException.class)))
                    .isInstanceOf(UnexpectedRollbackException.class);
        });

        assertThat(bills.peek()).isEqualTo("2");
        factory.destroy();
    }

    @Test
    void eachTenantsSchemaHasItsOwnCounterOnAPoolThatIsNotHikari() {
        try (SqlBackend postgres = SqlBackend.on(Kind.POSTGRESQL);
                HikariDataSource address = postgres.pool()) {
            Node node = postgres.node()
                    .bean("dataSource", BasicDataSource.class, () -> {
                        BasicDataSource pool = new BasicDataSource();
                        pool.setUrl(address.getJdbcUrl());
                        pool.setUsername(address.getUsername());
                        pool.setPassword(address.getPassword());
                        return pool;
                    })
                    .tag("bill", SERIES, GAPLESS)
                    .start();
            JdbcTemplate jdbc = new JdbcTemplate(node.context().getBean(DataSource.class));
            for (String schema : List.of("a", "b")) {
                jdbc.execute("CREATE SCHEMA " + schema);
                jdbc.execute("CREATE TABLE " + schema + ".id_series (LIKE id_series INCLUDING ALL)");
            }

            assertThat(List.of("a", "a", "b", "a").stream()
                            .map(schema -> transactions(node).execute(status -> {
                                jdbc.execute("SET LOCAL search_path = " + schema);
                                return node.tag("bill").nextLong();
                            })))
                    .containsExactly(1L, 2L, 1L, 3L);
            assertThat(postgres.seriesCounters()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, PRIMARY KEY", "POSTGRESQL, CONSTRAINT id_series_pkey"})
    void aTableWithoutItsKeyGivesNoNumberUntilTheAdvisedCommandIsRun(Kind kind, String key) {
        try (SqlBackend server = SqlBackend.on(kind)) {
            Node node = server.node().tag("bill", SERIES, GAPLESS).start();
            Supplier<Long> document =
                    () -> transactions(node).execute(status -> node.tag("bill").nextLong());
            server.sql().execute("ALTER TABLE id_series DROP " + key);

            Throwable refusal = catchThrowable(document::get);

            assertThat(refusal).hasMessageContainingAll("Tag 'bill'", "lacks its primary key");
            assertThat(server.seriesCounters()).isEmpty();
            server.sql().execute(refusal.getMessage().replaceFirst(".*Run: ", ""));
            assertThat(document.get()).isEqualTo(1);
        }
    }

    @Test
    void aCounterThatIsRestoredWithItsDocumentsGoesOnFromThere() {
        Node node = node().tag("bill", SERIES, GAPLESS).start();
        transactions(node).execute(status -> node.tag("bill").nextLongs(9));

        store.sql().update("UPDATE id_series SET last_number = 4");

        assertThat(transactions(node).<Long>execute(status -> node.tag("bill").nextLong()))
                .isEqualTo(5);
    }
}
