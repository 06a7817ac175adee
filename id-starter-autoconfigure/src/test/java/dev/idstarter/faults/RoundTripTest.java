package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static java.lang.Thread.State.TIMED_WAITING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.IdGenerator;
import dev.idstarter.UnknownTagException;
import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** How many statements the usual work takes. */
class RoundTripTest {

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void anUncontendedReservationAndALoneShardedIdAreOneStatementEach(Store store) {
        try (FaultSite site = new FaultSite(store)) {
            TappedDataSource tap = new TappedDataSource(site.database);
            Node node = site.node()
                    .with("verify-interval=0", "tags[segment].step=1", "tags[segment].max-buffer=1")
                    .bean("dataSource", DataSource.class, tap::behindHikari)
                    .start();
            for (String tag : site.tags()) {
                times(5, node.tag(tag)::nextLong);
                eventually(() -> assertThat(node.status("segment").buffered()).isEqualTo(1));
                tap.sent.clear();

                times(20, node.tag(tag)::nextLong);

                eventually(() -> assertThat(node.status("segment").buffered()).isEqualTo(1));
                assertThat(tap.sent)
                        .filteredOn(sent -> sent.sql().contains("id_tag_state") || sent.inTransaction())
                        .hasSize(20)
                        .allMatch(sent -> sent.sql().startsWith("UPDATE") && !sent.inTransaction());
            }
        }
    }

    @Test
    void aRestartTakesAFewStatementsForAllTags() {
        try (FaultSite site = new FaultSite(Store.MYSQL)) {
            TappedDataSource tap = new TappedDataSource(site.database);
            Node.Builder builder = site.backend
                    .node()
                    .with("verify-interval=0")
                    .bean("dataSource", DataSource.class, tap::behindHikari);
            for (int i = 0; i < 100; i++) {
                builder.tag("t" + i, i % 5 == 0 ? "strategy=sharded-step" : "date-pattern=yyyy");
            }
            builder.start().close();
            assertThat(tap.count("WHERE biz_tag IS NOT NULL"))
                    .as("listings for 100 new tags")
                    .isEqualTo(1);
            assertThat(tap.count("LOWER(")).isZero();
            tap.sent.clear();

            builder.start();

            assertThat(tap.count("UPDATE leafsegment")).isEqualTo(1);
            assertThat(tap.sent).hasSizeLessThan(50);
        }
    }

    @Test
    void tagsThatAreDiscoveredTogetherShareTheirReads() {
        try (FaultSite site = new FaultSite(Store.MYSQL)) {
            TappedDataSource tap = new TappedDataSource(site.database);
            Set<Thread> callers = ConcurrentHashMap.newKeySet();
            AtomicBoolean first = new AtomicBoolean(true);
            HikariDataSource pool = new HikariDataSource();
            pool.setDataSource(Intercepted.statements(tap, sql -> {
                if (!callers.isEmpty() && first.getAndSet(false)) {
                    eventually(() ->
                            assertThat(callers).hasSize(30).allMatch(caller -> caller.getState() == TIMED_WAITING));
                }
            }));
            Node node = site.backend
                    .node()
                    .with("verify-interval=0", "discover-tags=true", "timeout=20s")
                    .bean("dataSource", DataSource.class, () -> pool)
                    .start();
            IntStream.range(0, 30).forEach(i -> site.sql().setCounter("t" + i, 100L * i));
            assertThatThrownBy(() -> node.tag("listsTheTags")).isInstanceOf(UnknownTagException.class);

            List<Long> ids = together(30, i -> {
                callers.add(Thread.currentThread());
                return node.tag("t" + i).nextLong() - 100L * i;
            });

            assertThat(ids).containsOnly(1L);
            assertThat(tap.count("SET stops = stops")).as("reads").isBetween(2L, 10L);
        }
    }

    /** The server counts each statement that it runs from a prepared one. */
    @ParameterizedTest
    @CsvSource({
        "'', 16382, true",
        "&useServerPrepStmts=false, 16382, false",
        "&autoReconnect=true, 16382, false",
        "'', 0, false"
    })
    void mySqlParsesAShardedStepOnceWhereTheStatementCanBeKept(String option, int allowed, boolean prepared) {
        try (FaultSite site = new FaultSite(Store.MYSQL);
                SqlBackend root = SqlBackend.on(((SqlServer) site.server).admin())) {
            JdbcTemplate admin = root.sql();
            admin.execute("SET GLOBAL max_prepared_stmt_count = " + allowed);
            try {
                HikariDataSource pool = site.sql().pool();
                pool.setJdbcUrl(pool.getJdbcUrl() + option);
                IdGenerator ids = site.node()
                        .with("verify-interval=0")
                        .bean("dataSource", DataSource.class, () -> pool)
                        .start()
                        .tag("sharded");
                times(5, ids::nextLong);
                long parsed = status(admin, "Com_stmt_prepare");
                long run = status(admin, "Com_stmt_execute");

                assertThat(times(20, ids::nextLong)).doesNotHaveDuplicates();

                assertThat(status(admin, "Com_stmt_prepare")).isEqualTo(parsed);
                assertThat(status(admin, "Com_stmt_execute") - run).isEqualTo(prepared ? 20 : 0);
            } finally {
                admin.execute("SET GLOBAL max_prepared_stmt_count = DEFAULT");
            }
        }
    }

    private static long status(JdbcTemplate admin, String name) {
        return admin.queryForObject("SHOW GLOBAL STATUS LIKE '" + name + "'", (row, i) -> row.getLong(2));
    }
}
