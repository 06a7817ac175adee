package dev.idstarter.benchmark;

import dev.idstarter.IdGenerator;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import javax.sql.DataSource;
import me.ahoo.cosid.converter.DatePrefixIdConverter;
import me.ahoo.cosid.converter.PrefixIdConverter;
import me.ahoo.cosid.converter.ToStringIdConverter;
import me.ahoo.cosid.jdbc.JdbcIdSegmentDistributor;
import me.ahoo.cosid.jdbc.JdbcIdSegmentInitializer;
import me.ahoo.cosid.segment.SegmentChainId;
import me.ahoo.cosid.segment.StringSegmentId;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/** Segments with step 1000 and otherwise default settings, beside CosId and the limit for one ordered counter. */
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
public class SegmentBenchmark {

    public static class Ours extends Contender {
        IdGenerator ids;

        @Override
        Supplier<?> open() {
            return start("step=1000")::nextLong;
        }

        IdGenerator start(String... settings) {
            ids = database.node().tag("t", settings).start().tag("t");
            return ids;
        }
    }

    public static class OursPerThread extends Ours {
        @Override
        Supplier<?> open() {
            return start("step=1000", "ordering=thread")::nextLong;
        }
    }

    /** The default of ten million numbers lasts 30 ms at this rate, so the store would set the pace. */
    public static class OursPerThreadLargeBuffer extends Ours {
        @Override
        Supplier<?> open() {
            return start("step=1000", "ordering=thread", "max-buffer=1000000000")::nextLong;
        }
    }

    public static class OursDated extends Ours {
        @Override
        Supplier<?> open() {
            return start("step=1000", "prefix=NO", "date-pattern=yyyyMMdd", "digits=10")::nextString;
        }
    }

    public static class OursDatedPerThread extends Ours {
        @Override
        Supplier<?> open() {
            return start("step=1000", "prefix=NO", "date-pattern=yyyyMMdd", "digits=10", "ordering=thread")::nextString;
        }
    }

    public static class OursScrambled extends Ours {
        @Override
        Supplier<?> open() {
            return start(
                    "step=1000",
                    "format=TRK-{number:7}",
                    "alphabet=base32",
                    "check-digit=damm",
                    "scramble-key=" + "k".repeat(32))::nextString;
        }
    }

    public static class CosId extends Contender {
        SegmentChainId ids;

        @Override
        Supplier<?> open() throws SQLException {
            DataSource pool = pool(10);
            JdbcIdSegmentInitializer tables = new JdbcIdSegmentInitializer(pool);
            tables.initCosIdTable();
            tables.initIdSegment("benchmark.t", 0);
            ids = new SegmentChainId(new JdbcIdSegmentDistributor("benchmark", "t", 1000, pool));
            return ids::generate;
        }

        @Override
        void close() {
            ids.close();
        }
    }

    public static class CosIdDated extends CosId {
        StringSegmentId strings;

        @Override
        Supplier<?> open() throws SQLException {
            super.open();
            strings = new StringSegmentId(
                    ids,
                    new PrefixIdConverter(
                            "NO", new DatePrefixIdConverter("yyyyMMdd", "", new ToStringIdConverter(true, 10))));
            return strings::generateAsString;
        }
    }

    public static class Atomic extends Contender {
        final AtomicLong ids = new AtomicLong();

        @Override
        Supplier<?> open() {
            return ids::incrementAndGet;
        }
    }

    @Benchmark
    public long long1Ours(Ours contender) {
        return contender.ids.nextLong();
    }

    @Benchmark
    @Threads(2)
    public long long2Ours(Ours contender) {
        return contender.ids.nextLong();
    }

    @Benchmark
    public long long1CosId(CosId contender) {
        return contender.ids.generate();
    }

    @Benchmark
    @Threads(2)
    public long long2CosId(CosId contender) {
        return contender.ids.generate();
    }

    @Benchmark
    public long long1Atomic(Atomic contender) {
        return contender.ids.incrementAndGet();
    }

    @Benchmark
    @Threads(2)
    public long long2Atomic(Atomic contender) {
        return contender.ids.incrementAndGet();
    }

    @Benchmark
    @Threads(2)
    public long long2PerThread(OursPerThread contender) {
        return contender.ids.nextLong();
    }

    @Benchmark
    @Threads(2)
    public long long2LargeBuffer(OursPerThreadLargeBuffer contender) {
        return contender.ids.nextLong();
    }

    @Benchmark
    public String string1Ours(OursDated contender) {
        return contender.ids.nextString();
    }

    @Benchmark
    public String string1Scrambled(OursScrambled contender) {
        return contender.ids.nextString();
    }

    @Benchmark
    @Threads(2)
    public String string2Ours(OursDated contender) {
        return contender.ids.nextString();
    }

    @Benchmark
    @Threads(2)
    public String string2PerThread(OursDatedPerThread contender) {
        return contender.ids.nextString();
    }

    /** The least that an ordered ID with today's date takes: a clock read, a shared increment and a new string. */
    @Benchmark
    public String string1Least(Atomic contender) {
        long number = System.currentTimeMillis() > 0 ? contender.ids.incrementAndGet() : 0;
        return "NO20180730000000000" + (char) ('0' + (number & 7));
    }

    @Benchmark
    @Threads(2)
    public String string2Least(Atomic contender) {
        return string1Least(contender);
    }

    @Benchmark
    public long string1Clock() {
        return System.currentTimeMillis();
    }

    @Benchmark
    public String string1CosId(CosIdDated contender) {
        return contender.strings.generateAsString();
    }

    @Benchmark
    @Threads(2)
    public String string2CosId(CosIdDated contender) {
        return contender.strings.generateAsString();
    }
}
