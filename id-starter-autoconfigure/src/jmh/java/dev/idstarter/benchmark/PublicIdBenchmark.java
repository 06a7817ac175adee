package dev.idstarter.benchmark;

import dev.idstarter.PublicIds;
import dev.idstarter.internal.publicid.ScrambledPublicIds;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.sqids.Sqids;

/** Public IDs beside Sqids with its default settings, on keys below a billion. Every ID must lead back to its key. */
@State(Scope.Thread)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class PublicIdBenchmark {

    private static final int KEYS = 1024;

    private final PublicIds ours = new ScrambledPublicIds("k".repeat(32));
    private final Sqids sqids = Sqids.builder().build();
    private final long[] keys = new Random(1).longs(KEYS, 1, 1_000_000_000).toArray();
    private final String[] ourIds = new String[KEYS];
    private final String[] sqidsIds = new String[KEYS];
    private int calls;

    @Setup
    public void encodeAndCheck() {
        for (int i = 0; i < KEYS; i++) {
            ourIds[i] = ours.encode("cus", keys[i]);
            sqidsIds[i] = sqids.encode(List.of(keys[i]));
            if (ours.decode("cus", ourIds[i]) != keys[i]
                    || !sqids.decode(sqidsIds[i]).equals(List.of(keys[i]))) {
                throw new AssertionError("The key " + keys[i] + " did not come back.");
            }
        }
    }

    private int next() {
        return calls++ & (KEYS - 1);
    }

    @Benchmark
    public String publicEncodeOurs() {
        return ours.encode("cus", keys[next()]);
    }

    @Benchmark
    public String publicEncodeSqids() {
        return sqids.encode(List.of(keys[next()]));
    }

    @Benchmark
    public long publicDecodeOurs() {
        return ours.decode("cus", ourIds[next()]);
    }

    @Benchmark
    public List<Long> publicDecodeSqids() {
        return sqids.decode(sqidsIds[next()]);
    }
}
