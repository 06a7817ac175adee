package dev.idstarter.benchmark;

import dev.idstarter.harness.Columns;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** What the data check of one indexed column costs at a restart, with ten thousand rows and with a million. */
final class Rows {

    private static final int WARM_UP = 10;
    private static final int TURNS = 21;

    private record Kind(String name, String type, String value, String settings) {}

    private static final List<Kind> KINDS = List.of(
            new Kind("keys", "bigint", "n", "start=1"),
            new Kind("padded text", "varchar(20)", "CONCAT('P', LPAD(n, 8, '0'))", "format=P{number:8}"),
            new Kind("unpadded text", "varchar(20)", "CONCAT('U', n)", "prefix=U"));

    private Rows() {}

    static String measure(SqlServer mysql) {
        StringBuilder report = new StringBuilder();
        for (Kind kind : KINDS) {
            try (SqlBackend small = filled(mysql, kind, 10_000);
                    SqlBackend large = filled(mysql, kind, 1_000_000)) {
                List<Double> ofSmall = new ArrayList<>();
                List<Double> ofLarge = new ArrayList<>();
                for (int turn = 0; turn < WARM_UP + TURNS; turn++) {
                    ofSmall.add(millisOfCheck(small, kind, 10_000));
                    ofLarge.add(millisOfCheck(large, kind, 1_000_000));
                }
                double ratio = median(ofLarge) / median(ofSmall);
                report.append(
                        "rows, %-13s: %.1f ms at 10,000, %.1f ms at 1,000,000, ratio %.2f, target under 2: %s; first start at 1,000,000: %.0f ms%n"
                                .formatted(
                                        kind.name(),
                                        median(ofSmall),
                                        median(ofLarge),
                                        ratio,
                                        ratio < 2 ? "met" : "MISSED",
                                        ofLarge.get(0)));
            }
        }
        return report.toString();
    }

    private static SqlBackend filled(SqlServer mysql, Kind kind, int rows) {
        SqlBackend store = SqlBackend.on(mysql.newDatabase());
        store.sql().execute("CREATE TABLE orders (no " + kind.type() + " PRIMARY KEY)");
        store.sql()
                .update(
                        "INSERT INTO orders WITH RECURSIVE k (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM k WHERE i < 999)"
                                + " SELECT " + kind.value()
                                + " FROM (SELECT a.i * 1000 + b.i + 1 AS n FROM k a, k b) numbers WHERE n <= ? ORDER BY 1",
                        rows);
        return store;
    }

    /** The column is handed to a node that has started, so that the time is the check's alone. */
    private static double millisOfCheck(SqlBackend store, Kind kind, int rows) {
        try (Node node = store.node()
                .tag("t", kind.settings())
                .tag("t", "step=1", "headroom=0", "prefill=false")
                .start()) {
            // An application's pool is connected by the time of the check.
            new JdbcTemplate(node.context().getBean(DataSource.class)).execute("SELECT 1");
            long began = System.nanoTime();
            Columns.addLate(node, "t", "orders.no");
            double millis = (System.nanoTime() - began) / 1e6;
            if (node.tag("t").nextLong() <= rows) {
                throw new AssertionError("The counter is behind the rows");
            }
            return millis;
        }
    }

    private static double median(List<Double> turns) {
        return turns.stream().skip(WARM_UP).sorted().toList().get(TURNS / 2);
    }
}
