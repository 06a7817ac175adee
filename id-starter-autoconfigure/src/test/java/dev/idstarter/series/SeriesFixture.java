package dev.idstarter.series;

import dev.idstarter.IdGenerators;
import dev.idstarter.IdSeries;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** An empty database on 17 April, in a fiscal year that began on the first. */
abstract class SeriesFixture {

    static final String SERIES = "strategy=series";
    static final String GAPLESS = "gapless=true";
    static final LocalDate LAST_YEAR = LocalDate.parse("2025-03-31");

    final MovableClock clock = MovableClock.at("2025-04-17T12:00:00Z");

    @AutoClose
    SqlBackend store;

    SqlBackend newBackend() {
        return SqlBackend.h2();
    }

    @BeforeEach
    void open() {
        store = newBackend();
    }

    Node.Builder node() {
        return store.node().clock(clock);
    }

    /** A node whose pool has room for that many transactions. */
    Node.Builder node(int connections) {
        return node().bean("dataSource", DataSource.class, () -> {
            var pool = store.pool();
            pool.setMaximumPoolSize(connections);
            pool.setMinimumIdle(0);
            return pool;
        });
    }

    static Node.Builder invoices(Node.Builder node, boolean gapless) {
        return node.tag(
                "invoice",
                SERIES,
                "gapless=" + gapless,
                "scope=tenant,branch",
                "fiscal-year-starts=april",
                "format={fiscal:yyyy}-{fiscal-end:yy}/{branch}/{number:4}");
    }

    static IdSeries series(Node node, String tag) {
        return node.context().getBean(IdGenerators.class).series(tag);
    }

    static TransactionTemplate transactions(Node node) {
        return new TransactionTemplate(new JdbcTransactionManager(node.context().getBean(DataSource.class)));
    }

    static List<Long> range(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }
}
