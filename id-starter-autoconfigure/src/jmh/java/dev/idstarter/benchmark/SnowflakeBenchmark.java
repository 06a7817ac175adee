package dev.idstarter.benchmark;

import cn.hutool.core.lang.Snowflake;
import dev.idstarter.IdGenerator;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import me.ahoo.cosid.snowflake.MillisecondSnowflakeId;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Snowflake keys beside CosId's and Hutool's, which are given a fixed worker number. The default layout has a ceiling that
 * all can reach; the wide one, of 4 worker and 18 sequence bits, shows what a call costs.
 */
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class SnowflakeBenchmark {

    private static final long EPOCH = 1288834974657L;

    public static class Ours extends Contender {
        IdGenerator ids;

        @Override
        Supplier<?> open() {
            return start("strategy=snowflake");
        }

        Supplier<?> start(String... settings) {
            database.sql().execute("DROP TABLE IF EXISTS id_worker, id_tag_detail");
            ids = database.node().tag("t", settings).start().tag("t");
            return ids::nextLong;
        }
    }

    public static class OursWide extends Ours {
        @Override
        Supplier<?> open() {
            return start("strategy=snowflake", "worker-bits=4", "sequence-bits=18");
        }
    }

    public static class CosId extends Contender {
        final MillisecondSnowflakeId ids = new MillisecondSnowflakeId(EPOCH, 41, 10, 12, 1);

        @Override
        Supplier<?> open() {
            return ids::generate;
        }
    }

    public static class CosIdWide extends Contender {
        final MillisecondSnowflakeId ids = new MillisecondSnowflakeId(EPOCH, 41, 4, 18, 1);

        @Override
        Supplier<?> open() {
            return ids::generate;
        }
    }

    public static class Hutool extends Contender {
        final Snowflake ids = new Snowflake(1, 0);

        @Override
        Supplier<?> open() {
            return ids::nextId;
        }
    }

    @Benchmark
    public long snowflakeOurs(Ours contender) {
        return contender.ids.nextLong();
    }

    @Benchmark
    public long snowflakeCosId(CosId contender) {
        return contender.ids.generate();
    }

    @Benchmark
    public long snowflakeHutool(Hutool contender) {
        return contender.ids.nextId();
    }

    @Benchmark
    public long snowflakeWide1Ours(OursWide contender) {
        return contender.ids.nextLong();
    }

    @Benchmark
    @Threads(2)
    public long snowflakeWide2Ours(OursWide contender) {
        return contender.ids.nextLong();
    }

    @Benchmark
    public long snowflakeWide1CosId(CosIdWide contender) {
        return contender.ids.generate();
    }

    @Benchmark
    @Threads(2)
    public long snowflakeWide2CosId(CosIdWide contender) {
        return contender.ids.generate();
    }
}
