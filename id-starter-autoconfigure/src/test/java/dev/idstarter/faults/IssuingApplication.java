package dev.idstarter.faults;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.IdGenerator;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RangeServer;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.internal.registry.Registry;
import dev.idstarter.testservers.Loopback;
import io.lettuce.core.internal.HostAndPort;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.MappingSocketAddressResolver;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** A process of the fault run. Its callers take IDs until it is killed. It is set up by system properties. */
final class IssuingApplication {

    static final Duration TIMEOUT = Duration.ofSeconds(1);
    static final String SLOW = "Slow call: ";
    static final String UNEXPECTED = "Unexpected: ";

    /** A day passes in four seconds. */
    private static final long CLOCK_SPEED = 21_600;

    private static final int WORKER_BITS = 3;

    /** So few that two nodes with one number and one tick would soon make the same ID. */
    private static final int SEQUENCE_BITS = 6;

    private IssuingApplication() {}

    static long workerOf(long snowflake) {
        return (snowflake >> SEQUENCE_BITS) % (1 << WORKER_BITS);
    }

    /** The tag of each caller of a process with these properties. A range server has none. */
    static List<String> callers(Map<?, ?> properties) {
        List<String> all = List.of(
                "plain",
                "plain",
                "dated",
                "dated",
                "thread",
                "thread",
                "snowflake",
                "snowflake",
                "sharded",
                "sharded",
                "series",
                "series");
        return all.subList(
                0,
                properties.containsKey("serves")
                        ? 0
                        : properties.containsKey("urls") ? 6 : properties.containsKey("url") ? 12 : 8);
    }

    public static void main(String[] args) {
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {
            System.out.println(UNEXPECTED + e);
            e.printStackTrace(System.out);
        });
        List<String> callers = callers(System.getProperties());
        Supplier<Node.Builder> nodes = nodes();
        Node.Builder builder = nodes.get().clock(racingClock());
        if (callers.contains("sharded")) {
            builder.tag("sharded", "strategy=sharded-step", "shards=3")
                    .tag("series", "strategy=series", "date-pattern=yyyyMMdd", "digits=9");
        }
        builder.tag("plain", "step=2000", "headroom=0")
                .tag("dated", "step=500", "headroom=3h")
                .tag("thread", "step=2000", "ordering=thread");
        for (String tag : System.getProperty("urls") == null ? List.of("dated", "thread") : List.<String>of()) {
            builder.tag(tag, "date-pattern=yyyyMMdd", "digits=9");
        }
        Node node = startOnceTheStoreAnswers(builder);
        if (callers.isEmpty()) {
            RangeServer unused = new RangeServer(node, Integer.getInteger("serves"));
        }

        SplittableRandom seeds = new SplittableRandom(Long.getLong("seed"));
        Node snowflakes = callers.contains("snowflake") ? startSnowflakes(nodes.get(), seeds.split()) : null;
        for (int i = 0; i < callers.size(); i++) {
            IdGenerator ids = (callers.get(i).equals("snowflake") ? snowflakes : node).tag(callers.get(i));
            Journal journal = new Journal(Path.of(System.getProperty("journals") + i));
            SplittableRandom random = seeds.split();
            new Thread(() -> call(ids, journal, random)).start();
        }
    }

    private static Supplier<Node.Builder> nodes() {
        if (System.getProperty("urls") != null) {
            // With the default timeout, since it has to cover a server's first reply after another's silence.
            return () -> Node.builder(node -> {})
                    .with("verify-interval=200ms", "startup-timeout=30s", "remote.urls=" + System.getProperty("urls"))
                    .everyTag("store", "remote");
        }
        boolean sql = System.getProperty("url") != null;
        RedisFactories redis = sql ? null : new RedisFactories();
        return () -> {
            Node.Builder builder = Node.builder(node -> {}).with("verify-interval=200ms", "timeout=" + TIMEOUT);
            return sql
                    ? builder.with("jdbc.initialize-schema=always")
                            .bean("dataSource", DataSource.class, IssuingApplication::pool)
                    : builder.everyTag("store", "redis").bean("redis", RedisConnectionFactory.class, redis::create);
        };
    }

    /**
     * A context of its own, whose clock jumps around the store's, also beyond the skew. Now and then it gives up its worker
     * number as a restored snapshot does, and the other processes take that over.
     */
    private static Node startSnowflakes(Node.Builder builder, SplittableRandom random) {
        MovableClock clock = new MovableClock(Instant.now());
        Node node = startOnceTheStoreAnswers(builder.clock(clock)
                .with("max-clock-skew=500ms")
                .tag(
                        "snowflake",
                        "strategy=snowflake",
                        "worker-bits=" + WORKER_BITS,
                        "sequence-bits=" + SEQUENCE_BITS,
                        "headroom=400ms"));
        Registry registry = node.registry();
        Thread jumps = new Thread(() -> {
            long offset = 0;
            for (long step = 1; ; step++) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
                if (random.nextInt(30) == 0) {
                    offset = random.nextInt(8) == 0
                            ? random.nextInt(-3_600_000, 3_600_000)
                            : random.nextInt(-1000, 1000);
                }
                clock.set(Instant.now().plusMillis(offset));
                if (step % 100 == 0) {
                    registry.dropHeld();
                }
            }
        });
        jumps.setDaemon(true);
        jumps.start();
        return node;
    }

    private static Node startOnceTheStoreAnswers(Node.Builder builder) {
        while (true) {
            try {
                return builder.start();
            } catch (BeanCreationException e) {
                if (!e.contains(StoreUnavailableException.class)
                        && !e.getMessage().contains("no free worker number")) {
                    throw e;
                }
            }
        }
    }

    private static void call(IdGenerator ids, Journal journal, SplittableRandom random) {
        int most = Set.of("sharded", "series").contains(ids.tag()) ? 10 : 200;
        while (true) {
            int count = 1 + random.nextInt(most);
            switch (random.nextInt(4)) {
                case 0 ->
                    timed(journal, () -> {
                        for (long id : ids.nextLongs(count)) {
                            journal.add(id);
                        }
                    });
                case 1 -> timed(journal, () -> ids.nextStrings(count).forEach(id -> journal.add(Long.parseLong(id))));
                default -> {
                    Runnable one =
                            () -> journal.add(random.nextBoolean() ? ids.nextLong() : Long.parseLong(ids.nextString()));
                    for (int i = 0; i < count; i++) {
                        timed(journal, one);
                    }
                }
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(4));
        }
    }

    private static void timed(Journal journal, Runnable call) {
        long began = System.currentTimeMillis();
        journal.callBegan(began);
        try {
            call.run();
        } catch (StoreUnavailableException e) {
            journal.refused();
        }
        long ended = System.currentTimeMillis();
        journal.callBegan(0);
        if (ended - began > TIMEOUT.toMillis() / 2) {
            System.out.println(SLOW + began + " " + ended);
        }
    }

    private static MovableClock racingClock() {
        long origin = Long.getLong("origin");
        Instant first = Instant.parse("2018-07-30T12:00:00Z").plusSeconds(Long.getLong("skew"));
        MovableClock clock = new MovableClock(first.plusMillis((System.currentTimeMillis() - origin) * CLOCK_SPEED));
        Thread ticks = new Thread(() -> {
            while (true) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
                clock.set(first.plusMillis((System.currentTimeMillis() - origin) * CLOCK_SPEED));
            }
        });
        ticks.setDaemon(true);
        ticks.start();
        return clock;
    }

    private static DataSource pool() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(System.getProperty("url"));
        pool.setUsername(System.getProperty("user"));
        pool.setPassword(System.getProperty("password"));
        return pool;
    }

    /** Cluster nodes announce their own ports, so each is mapped to its proxy's. */
    private static final class RedisFactories {
        private final ClientResources resources = ClientResources.builder()
                .socketAddressResolver(MappingSocketAddressResolver.create((HostAndPort address) ->
                        HostAndPort.of(Loopback.HOST, Integer.getInteger("proxy." + address.getPort()))))
                .build();

        RedisConnectionFactory create() {
            int port = Integer.getInteger("port");
            return new LettuceConnectionFactory(
                    Boolean.getBoolean("cluster")
                            ? new RedisClusterConfiguration(List.of(Loopback.HOST + ":" + port))
                            : RedisBackend.address(port),
                    LettuceClientConfiguration.builder()
                            .clientResources(resources)
                            .build());
        }
    }
}
