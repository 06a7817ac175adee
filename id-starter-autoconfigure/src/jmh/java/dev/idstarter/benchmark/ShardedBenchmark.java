package dev.idstarter.benchmark;

import dev.idstarter.IdGenerator;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;
import org.springframework.jdbc.core.JdbcTemplate;

/** Sharded-step with default settings, beside a stored function that updates one of five rows per call. */
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 5, time = 2)
@Measurement(iterations = 5, time = 1)
public class ShardedBenchmark {

    abstract static class Committing extends Contender {
        @Override
        int idsPerCheck() {
            return 2000;
        }
    }

    public static class Ours extends Committing {
        IdGenerator ids;

        @Override
        Supplier<?> open() {
            ids = database.node()
                    .tag("t", "strategy=sharded-step", "prefix=NO")
                    .start()
                    .tag("t");
            return ids::nextString;
        }
    }

    /** Called in auto-commit, so that each ID costs one round trip, through a pool of Hikari's default size. */
    public static class Function extends Committing {
        JdbcTemplate sql;

        @Override
        Supplier<?> open() {
            database.createExistingTables();
            database.insertShards("t", "2018-07-24", "NO");
            database.sql().execute("DROP FUNCTION IF EXISTS next_id");
            database.sql().execute("""
                    CREATE FUNCTION next_id(tag varchar(40)) RETURNS varchar(40) MODIFIES SQL DATA
                    BEGIN
                      DECLARE shard varchar(50) CHARSET utf8mb4 COLLATE utf8mb4_bin
                        DEFAULT CONCAT(tag, '_', FLOOR(RAND() * 5));
                      UPDATE id_sequence
                      SET current_value = IF(cur_date = CURDATE(), current_value + increment, default_value),
                          cur_date = CURDATE()
                      WHERE name = shard;
                      RETURN (SELECT CONCAT(prefix, DATE_FORMAT(cur_date, '%Y%m%d'), LPAD(current_value, seq_len, '0'))
                              FROM id_sequence WHERE name = shard);
                    END""");
            sql = new JdbcTemplate(pool(10));
            return this::next;
        }

        String next() {
            return sql.queryForObject("SELECT next_id('t')", String.class);
        }
    }

    @Benchmark
    public String sharded1Ours(Ours contender) {
        return contender.ids.nextString();
    }

    @Benchmark
    public String sharded1Function(Function contender) {
        return contender.next();
    }

    @Benchmark
    @Threads(64)
    public String sharded64Ours(Ours contender) {
        return contender.ids.nextString();
    }

    @Benchmark
    @Threads(64)
    public String sharded64Function(Function contender) {
        return contender.next();
    }
}
