package dev.idstarter.benchmark;

import dev.idstarter.autoconfigure.GeneratedSequenceAutoConfiguration;
import dev.idstarter.autoconfigure.IdStarterAutoConfiguration;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.ibatis.session.SqlSessionFactory;
import org.mybatis.spring.SqlSessionFactoryBean;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Inserts 2,000 rows in one transaction, with IDs from each source in turn, and times that from the begin to the commit.
 * The table is emptied before each insert, and its rows are counted after it.
 */
public final class BulkInserts {

    private static final int ROWS = 2_000;
    private static final int WARM_UPS = 15;
    private static final int ROUNDS = 61;

    /** One way to insert. {@code baseline} is the position of the one with preset IDs that it is compared with. */
    private record Way(
            String name, String table, LongFunction<Object> row, Consumer<List<Object>> insert, int baseline) {}

    static class Frameworks {
        @Bean
        LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource source) {
            LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(source);
            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            factory.setManagedTypes(PersistenceManagedTypes.of(Stream.of(BulkRows.class.getDeclaredClasses())
                    .filter(type -> type.isAnnotationPresent(Entity.class))
                    .map(Class::getName)
                    .toArray(String[]::new)));
            factory.setJpaPropertyMap(
                    Map.of("hibernate.hbm2ddl.auto", "create-only", "hibernate.jdbc.batch_size", "500"));
            return factory;
        }

        @Bean
        JpaTransactionManager transactionManager(EntityManagerFactory factory) {
            return new JpaTransactionManager(factory);
        }

        @Bean
        SqlSessionFactory sqlSessionFactory(DataSource source) throws Exception {
            SqlSessionFactoryBean factory = new SqlSessionFactoryBean();
            factory.setDataSource(source);
            factory.getObject().getConfiguration().addMapper(BulkRows.Mapper.class);
            return factory.getObject();
        }
    }

    private final SqlBackend database;
    private final TransactionTemplate transactions;
    private final Consumer<List<Object>> persist;
    private final BulkRows.Mapper mapper;
    private long key;

    private BulkInserts(SqlBackend database) {
        this.database = database;
        ApplicationContext context = database.node()
                .bean("dataSource", DataSource.class, () -> {
                    var pool = database.pool();
                    pool.setMaximumPoolSize(4);
                    return pool;
                })
                .tag("key")
                .tag("segment", "prefix=NO", "date-pattern=yyyyMMdd", "digits=8")
                .tag("sharded", "prefix=SO", "strategy=sharded-step")
                .tag("gapless", "strategy=series", "gapless=true", "format=GO{yyyyMMdd}{number:8}")
                .tag("tenant", "strategy=series", "gapless=true", "scope=tenant", "format=T{number:4}")
                .customize(beans -> beans.register(
                        IdStarterAutoConfiguration.class, GeneratedSequenceAutoConfiguration.class, Frameworks.class))
                .start()
                .context();
        transactions = new TransactionTemplate(context.getBean(JpaTransactionManager.class));
        EntityManager entities =
                SharedEntityManagerCreator.createSharedEntityManager(context.getBean(EntityManagerFactory.class));
        persist = rows -> rows.forEach(entities::persist);
        mapper = new SqlSessionTemplate(context.getBean(SqlSessionFactory.class)).getMapper(BulkRows.Mapper.class);
    }

    /** Measures on a server of each named kind: MYSQL or POSTGRESQL. */
    public static void main(String[] kinds) {
        for (String kind : kinds) {
            String[] options = kind.equals("MYSQL") ? new String[] {"--log-bin=binlog"} : new String[0];
            try (SqlServer server = SqlServer.start(SqlServer.Kind.valueOf(kind), options)) {
                System.out.print(measure(server));
            }
        }
    }

    static String measure(SqlServer server) {
        Database empty = server.newDatabase();
        String rewrite = server.kind() == SqlServer.Kind.POSTGRESQL
                ? "&reWriteBatchedInserts=true"
                : "&rewriteBatchedStatements=true";
        try (SqlBackend database = new SqlBackend(empty.url() + rewrite, empty.user(), empty.password())) {
            BulkInserts inserts = new BulkInserts(database);
            return "Bulk inserts on " + server.kind() + "\n" + inserts.shares() + inserts.growth();
        }
    }

    private Way gapless() {
        return new Way("JPA, gapless series", "gapless_row", key -> new BulkRows.Gapless(), persist, 0);
    }

    private String shares() {
        List<Way> ways = List.of(
                new Way("JPA, preset", "preset_row", BulkRows.Preset::new, persist, 0),
                new Way("JPA, IDENTITY", "identity_row", BulkRows.Identity::new, persist, 0),
                new Way("JPA, SEQUENCE", "sequence_row", BulkRows.Sequence::new, persist, 0),
                new Way("JPA, segment", "segment_row", key -> new BulkRows.Segment(), persist, 0),
                new Way("JPA, sharded-step", "sharded_row", key -> new BulkRows.Sharded(), persist, 0),
                gapless(),
                new Way("MyBatis list, preset", "preset_row", BulkRows.Preset::new, mapper::preset, 6),
                new Way(
                        "MyBatis list, sharded-step",
                        "sharded_row",
                        key -> new BulkRows.Sharded(),
                        mapper::sharded,
                        6));
        double[][] millis = new double[ways.size()][ROUNDS];
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, ways.size()).boxed().toList());
        Random random = new Random(1);
        for (int round = -WARM_UPS; round < ROUNDS; round++) {
            // In a fixed order, a periodic pause of the collector or the server can keep falling on the same way.
            Collections.shuffle(order, random);
            for (int i : order) {
                millis[i][Math.max(0, round)] = insert(ways.get(i), ROWS);
            }
        }
        Stream.of(millis).forEach(Arrays::sort);
        StringBuilder report = new StringBuilder();
        for (int i = 0; i < ways.size(); i++) {
            double median = millis[i][ROUNDS / 2];
            report.append("  %-28s %7.1f ms (quartiles %.1f to %.1f), share %.2f%n"
                    .formatted(
                            ways.get(i).name(),
                            median,
                            millis[i][ROUNDS / 4],
                            millis[i][ROUNDS * 3 / 4],
                            millis[ways.get(i).baseline()][ROUNDS / 2] / median));
        }
        return report.toString();
    }

    /** One run of each size. The time for a row stays the same if the cost is linear. */
    private String growth() {
        Way tenants = new Way("JPA, a new tenant each row", "tenant_row", BulkRows.OfTenant::new, persist, 0);
        insert(tenants, ROWS);
        return timePerRow(gapless(), 10_000)
                + timePerRow(gapless(), 100_000)
                + timePerRow(tenants, 5_000)
                + timePerRow(tenants, 20_000);
    }

    private String timePerRow(Way way, int rows) {
        double millis = insert(way, rows);
        return "  %-28s %7.0f ms for %,d rows, %.1f microseconds each%n"
                .formatted(way.name(), millis, rows, millis * 1000 / rows);
    }

    private double insert(Way way, int count) {
        database.sql().execute("TRUNCATE TABLE " + way.table());
        List<Object> rows =
                Stream.generate(() -> way.row().apply(++key)).limit(count).toList();
        long began = System.nanoTime();
        transactions.executeWithoutResult(status -> way.insert().accept(rows));
        double millis = (double) (System.nanoTime() - began) / 1e6;
        int stored = database.sql().queryForObject("SELECT COUNT(number) FROM " + way.table(), Integer.class);
        if (stored != count) {
            throw new AssertionError(way.name() + " stored " + stored + " numbered rows of " + count);
        }
        return millis;
    }
}
