package dev.idstarter.series;

import static dev.idstarter.harness.Threads.together;

import dev.idstarter.IdSeries;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import java.time.LocalDate;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** A node that saves the even or the odd invoices that are still missing. A fifth of its transactions roll back. */
public final class InvoicingApplication {

    static final int TENANTS = 100;
    static final String HOLDING = "holding a number";
    static final String DONE = "all saved";

    private final IdSeries invoices;
    private final JdbcTemplate jdbc;
    private final TransactionTemplate transactions;
    private final int total;
    private final int hangAt;

    /** At the invoice {@code hangAt}, it waits with an uncommitted number to be killed. */
    InvoicingApplication(SqlBackend store, int total, int hangAt) {
        Node.Builder builder = store.node().bean("dataSource", DataSource.class, () -> {
            var pool = store.pool();
            pool.setMaximumPoolSize(4);
            return pool;
        });
        Node node = SeriesFixture.invoices(builder, true).start();
        this.invoices = SeriesFixture.series(node, "invoice");
        this.jdbc = new JdbcTemplate(node.context().getBean(DataSource.class));
        this.transactions = SeriesFixture.transactions(node);
        this.total = total;
        this.hangAt = hangAt;
    }

    /** Takes the URL, user and password; the invoices in all; 0 or 1 for its half; and where to hang. */
    public static void main(String[] args) {
        InvoicingApplication application = new InvoicingApplication(
                new SqlBackend(args[0], args[1], args[2]), Integer.parseInt(args[3]), Integer.parseInt(args[5]));
        application.awaitTheOtherNode();
        application.save(Integer.parseInt(args[4]));
        System.out.println(DONE);
    }

    private void awaitTheOtherNode() {
        jdbc.update("INSERT INTO ready VALUES (1)");
        while (jdbc.queryForObject("SELECT COUNT(*) FROM ready", Integer.class) < 2) {
            LockSupport.parkNanos(5_000_000);
        }
    }

    void save(int half) {
        Set<Integer> saved = Set.copyOf(jdbc.queryForList("SELECT id FROM invoice", Integer.class));
        Queue<Integer> missing = IntStream.range(0, total)
                .filter(id -> id % 2 == half && !saved.contains(id))
                .boxed()
                .collect(Collectors.toCollection(ConcurrentLinkedQueue::new));
        together(4, thread -> {
            for (Integer id = missing.poll(); id != null; id = missing.poll()) {
                saveUntilCommitted(id);
            }
            return true;
        });
    }

    /** Both nodes come to a tenant at about the same time, and the two years' documents mingle. */
    private void saveUntilCommitted(int id) {
        SplittableRandom random = new SplittableRandom(id);
        String tenant = "tenant-" + id / 4 % TENANTS;
        LocalDate date = LocalDate.of(2026, 3, 31).plusDays(random.nextInt(total) < id ? 1 : 0);
        boolean committed = false;
        while (!committed) {
            committed = SeriesContract.retried(() -> transactions.execute(status -> {
                String number = invoices.in(tenant, "MUM").on(date).nextString();
                jdbc.update("INSERT INTO invoice VALUES (?, ?, ?, ?)", id, tenant, date, number);
                while (id == hangAt) {
                    System.out.println(HOLDING);
                    LockSupport.park();
                }
                if (random.nextInt(5) == 0) {
                    status.setRollbackOnly();
                }
                return !status.isRollbackOnly();
            }));
        }
    }
}
