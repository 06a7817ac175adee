package dev.idstarter.series;

import static dev.idstarter.series.SeriesFixture.GAPLESS;
import static dev.idstarter.series.SeriesFixture.SERIES;

import dev.idstarter.IdSeries;
import dev.idstarter.autoconfigure.GeneratedSequenceAutoConfiguration;
import dev.idstarter.autoconfigure.IdStarterAutoConfiguration;
import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.PostPersist;
import jakarta.persistence.Transient;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * An application with the gapless tag {@code bill}, whose transaction manager is a bean. Its table of bills has no unique
 * index, so that a repeat shows. The rows of {@code stock} are there to be locked.
 */
final class Billing implements AutoCloseable {

    enum Manager {
        JDBC,
        JPA
    }

    /** Runs some code while Hibernate flushes it. */
    @Entity(name = "note")
    static class Note {
        @Id
        int id;

        @Transient
        Runnable whenFlushed;

        @PostPersist
        void flushed() {
            whenFlushed.run();
        }
    }

    @Entity(name = "bill")
    static class Bill {
        @Id
        String tenant = "acme";

        @GeneratedSequence(value = "bill", scope = "tenant")
        Long number;
    }

    final Kind kind;
    final SqlBackend store;
    final Node node;
    final IdSeries bills;
    final JdbcTemplate jdbc;
    final TransactionTemplate required;
    final TransactionTemplate requiresNew;
    final TransactionTemplate nested;

    Billing(Kind kind, Manager manager) {
        this(kind, manager, true, builder -> {});
    }

    /** On MariaDB its driver replays a transaction that has lost its connection. */
    Billing(Kind kind, Manager manager, boolean autoCommit, Consumer<Node.Builder> more) {
        this.kind = kind;
        SqlServer server = SqlServer.shared(kind);
        Database database = server.newDatabase();
        if (kind == Kind.POSTGRESQL) {
            server.admin().execute("ALTER DATABASE " + database.name() + " SET deadlock_timeout = '10ms'");
        }
        store = SqlBackend.on(database);
        store.sql().execute("CREATE TABLE bill (tenant varchar(20), number bigint)");
        store.sql().execute("CREATE TABLE note (id int PRIMARY KEY)");
        store.sql().execute("CREATE TABLE stock (id int PRIMARY KEY, n int)");
        IntStream.range(0, 30).forEach(id -> store.sql().update("INSERT INTO stock VALUES (?, 0)", id));
        Node.Builder builder = store.node()
                .with("timeout=10s")
                .tag("bill", SERIES, GAPLESS, "scope=tenant")
                .bean("dataSource", DataSource.class, () -> {
                    var pool = store.pool();
                    pool.setMaximumPoolSize(16);
                    pool.setMinimumIdle(0);
                    pool.setAutoCommit(autoCommit);
                    if (kind == Kind.MARIADB) {
                        pool.setJdbcUrl(database.url().replace("mariadb:", "mariadb:sequential:"));
                        pool.addDataSourceProperty("transactionReplay", "true");
                    }
                    return pool;
                })
                .customize(context -> {
                    if (manager == Manager.JPA) {
                        context.register(IdStarterAutoConfiguration.class, GeneratedSequenceAutoConfiguration.class);
                        context.registerBean(
                                LocalContainerEntityManagerFactoryBean.class,
                                () -> entityManagers(context.getBean(DataSource.class), Note.class, Bill.class));
                    }
                    context.registerBean(
                            PlatformTransactionManager.class,
                            () -> manager == Manager.JPA
                                    ? new JpaTransactionManager(context.getBean(EntityManagerFactory.class))
                                    : new JdbcTransactionManager(context.getBean(DataSource.class)));
                });
        more.accept(builder);
        node = builder.start();
        bills = SeriesFixture.series(node, "bill");
        jdbc = new JdbcTemplate(node.context().getBean(DataSource.class));
        required = template(TransactionDefinition.PROPAGATION_REQUIRED);
        requiresNew = template(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        nested = template(TransactionDefinition.PROPAGATION_NESTED);
    }

    static LocalContainerEntityManagerFactoryBean entityManagers(DataSource source, Class<?>... entities) {
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(source);
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(PersistenceManagedTypes.of(
                Stream.of(entities).map(Class::getName).toArray(String[]::new)));
        factory.setJpaPropertyMap(Map.of("jakarta.persistence.validation.mode", "none"));
        return factory;
    }

    private TransactionTemplate template(int propagation) {
        TransactionTemplate template =
                new TransactionTemplate(node.context().getBean(PlatformTransactionManager.class));
        template.setPropagationBehavior(propagation);
        return template;
    }

    long take() {
        return bills.in("acme").nextLong();
    }

    void save(String tenant, long number) {
        jdbc.update("INSERT INTO bill VALUES (?, ?)", tenant, number);
    }

    /** Takes a number and saves its bill, in the open transaction or in a new one. */
    long issue() {
        return required.execute(status -> {
            long number = take();
            save("acme", number);
            return number;
        });
    }

    List<Long> saved(String tenant) {
        return store.sql().queryForList("SELECT number FROM bill WHERE tenant = ? ORDER BY 1", Long.class, tenant);
    }

    void persist(Object entity) {
        SharedEntityManagerCreator.createSharedEntityManager(node.context().getBean(EntityManagerFactory.class))
                .persist(entity);
    }

    void whileFlushing(Runnable work) {
        Note note = new Note();
        note.whenFlushed = work;
        persist(note);
    }

    /** Runs a statement as code does that logs an error and goes on. Returns whether it failed. */
    boolean failsQuietly(String sql) {
        try {
            jdbc.execute(sql);
            return false;
        } catch (DataAccessException e) {
            return true;
        }
    }

    /** Has the server end the session of the open transaction. */
    void loseConnection() {
        boolean postgres = kind == Kind.POSTGRESQL;
        long session = jdbc.queryForObject(postgres ? "SELECT pg_backend_pid()" : "SELECT CONNECTION_ID()", Long.class);
        store.sql().execute(postgres ? "SELECT pg_terminate_backend(" + session + ")" : "KILL " + session);
    }

    @Override
    public void close() {
        store.close();
    }
}
