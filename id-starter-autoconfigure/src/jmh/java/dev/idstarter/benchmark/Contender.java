package dev.idstarter.benchmark;

import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A generator on the benchmark's MySQL. IDs taken before and after its trial, by many threads, must be distinct. */
@State(Scope.Benchmark)
public abstract class Contender {

    SqlBackend database;

    private final List<HikariDataSource> pools = new ArrayList<>();
    private final List<Object> sample = new ArrayList<>();
    private Supplier<?> ids;

    /** Builds the generator, and returns a way to take one ID from it. */
    abstract Supplier<?> open() throws Exception;

    int idsPerCheck() {
        return 400_000;
    }

    /** The JVM options with which a fork finds the database. */
    static String[] options(Database database) {
        return new String[] {
            "-Dbenchmark.url=" + database.url(),
            "-Dbenchmark.user=" + database.user(),
            "-Dbenchmark.password=" + database.password(),
            "-Xms1g",
            "-Xmx1g",
            // On a virtual machine the first touch of a page is slow enough to penalize whoever allocates most.
            "-XX:+AlwaysPreTouch"
        };
    }

    static SqlBackend connect() {
        return new SqlBackend(
                System.getProperty("benchmark.url"),
                System.getProperty("benchmark.user"),
                System.getProperty("benchmark.password"));
    }

    HikariDataSource pool(int size) {
        HikariDataSource pool = database.pool();
        pool.setMaximumPoolSize(size);
        pools.add(pool);
        return pool;
    }

    @Setup
    public void setUp() throws Exception {
        database = connect();
        database.sql()
                .execute(
                        "DROP TABLE IF EXISTS leafsegment, id_sequence, id_tag_state, id_tag_detail, id_series, id_worker, cosid");
        ids = open();
        sample.add(ids.get());
    }

    @TearDown
    public void checkAndClose() {
        sample.addAll(flat(together(8, thread -> times(idsPerCheck() / 8, () -> (Object) ids.get()))));
        long distinct = sample.stream().distinct().count();
        close();
        pools.forEach(HikariDataSource::close);
        database.close();
        if (distinct != sample.size()) {
            throw new AssertionError(getClass().getName() + " repeated " + (sample.size() - distinct) + " IDs");
        }
    }

    void close() {}
}
