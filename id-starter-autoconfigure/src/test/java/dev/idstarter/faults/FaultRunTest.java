package dev.idstarter.faults;

import static dev.idstarter.faults.Calls.since;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.faults.Jvm.Caller;
import dev.idstarter.faults.Saboteur.Fault;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.ServerProcess;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.TcpProxy;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Several JVMs record every ID while they, the server and the connections between them are hurt, and their clocks race
 * through midnights hours apart. A snowflake tag has few worker numbers, and clocks that jump both ways. The seed fixes the faults, not how threads interleave. The system properties {@code
 * faults.seed}, {@code .count}, {@code .ids}, {@code .jvms} and {@code .stores} make a longer run.
 */
class FaultRunTest {

    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final int FAULTS = Integer.getInteger("faults.count", Fault.values().length);
    private static final long IDS = Long.getLong("faults.ids", 10_000);
    private static final int JVMS = Integer.getInteger("faults.jvms", 2);
    private static final Pattern SQL_COMMIT =
            Pattern.compile("UPDATE (leafsegment|id_sequence|id_series|id_worker) |" + TcpProxy.COMMIT);
    private static final Pattern REDIS_COMMIT = Pattern.compile("\r\n(advance|worker)\r\n");

    private final List<Jvm> jvms = new ArrayList<>();
    private final List<TcpProxy> proxies = new ArrayList<>();

    static Stream<String> stores() {
        return Arrays.stream(System.getProperty("faults.stores", "MYSQL,REDIS").split(",", -1));
    }

    @AfterEach
    void close() {
        jvms.forEach(Jvm::close);
        proxies.forEach(TcpProxy::close);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"MARIADB", "POSTGRESQL", "REDIS_CLUSTER"})
    @DisabledIfSystemProperty(named = "faults.stores", matches = ".*")
    void norOnTheOtherStores(String store) {
        noIdRepeatsAndNoCallHangs(store);
    }

    @ParameterizedTest
    @MethodSource("stores")
    void noIdRepeatsAndNoCallHangs(String store) {
        List<? extends ServerProcess> servers = store.equals("REDIS_CLUSTER")
                ? FaultSite.cluster().nodes()
                : List.of(FaultSite.server(Store.valueOf(store)));
        Map<String, Object> properties = routeTo(servers);
        SplittableRandom random = new SplittableRandom(SEED + store.hashCode());
        for (int i = 0; i < JVMS; i++) {
            jvms.add(new Jvm(properties, random.split()));
            jvms.get(i).restart();
        }
        Pattern commit = properties.containsKey("url") ? SQL_COMMIT : REDIS_COMMIT;
        Saboteur saboteur = new Saboteur(jvms, servers, proxies, commit, random.nextLong());
        awaitEveryCaller();
        long began = System.nanoTime();

        while (saboteur.count() < FAULTS || issued() < IDS) {
            saboteur.strike();
            awaitMoreIds();
        }
        // Frees the rows of transactions in a black hole at once; the servers' own limits have their own test.
        proxies.forEach(TcpProxy::cutAll);
        awaitEveryCaller();
        jvms.forEach(Jvm::end);

        long longest = jvms.stream().mapToLong(Jvm::longestCallMillis).max().orElseThrow();
        long refusals =
                callers().mapToLong(caller -> caller.journal().refusals()).sum();
        System.out.printf(
                "Fault run on %s, seed %d: %,d IDs, %d faults, %d s, %,d calls refused, longest call %,d ms, %s%n",
                store, SEED, issued(), saboteur.count(), since(began).toSeconds(), refusals, longest, saboteur.dealt());
        assertNothingUnexpected();
        callers().collect(groupingBy(Caller::tag)).forEach(FaultRunTest::assertSound);
        assertThat(refusals).as("calls that the faults reached").isPositive();
        assertThat(longest)
                .isLessThan(IssuingApplication.TIMEOUT.plus(Calls.SLACK).toMillis());
    }

    /** The servers' clocks race too, each wrong by its own amount. */
    @Tag("slow")
    @Test
    @DisabledIfSystemProperty(named = "faults.stores", matches = ".*")
    void noIdRepeatsAndNoCallFailsWhileOneOfTwoRangeServersIsUp() {
        Map<String, Object> database = routeTo(List.of(FaultSite.server(Store.MYSQL)));
        SplittableRandom random = new SplittableRandom(SEED);
        List<Integer> ports = List.of(Loopback.freePort(), Loopback.freePort());
        List<String> urls = ports.stream()
                .map(port -> "http://" + Loopback.HOST + ":" + port)
                .toList();
        for (int port : ports) {
            Map<String, Object> properties = new HashMap<>(database);
            properties.put("serves", port);
            jvms.add(new Jvm(properties, random.split()));
        }
        for (int i = 0; i < JVMS; i++) {
            jvms.add(new Jvm(Map.of("origin", database.get("origin"), "urls", String.join(",", urls)), random.split()));
        }
        jvms.forEach(Jvm::restart);
        ports.forEach(this::awaitListening);
        awaitEveryCaller();

        int faults = 0;
        for (; faults < Integer.getInteger("faults.count", 4) || issued() < IDS; faults++) {
            Jvm server = jvms.get(faults % 2);
            if (faults % 5 == 2) {
                server.freezeDuring(this::awaitMoreThanIsHeld);
            } else {
                server.kill();
                awaitMoreThanIsHeld();
                server.restart();
                awaitListening(ports.get(faults % 2));
            }
            if (faults % 10 == 9) {
                Jvm client = jvms.get(2 + random.nextInt(JVMS));
                client.end();
                client.restart();
                awaitEveryCaller();
            }
        }
        jvms.forEach(Jvm::end);

        System.out.printf(
                "Fault run on two range servers, seed %d: %,d IDs, %d faults, longest call %,d ms%n",
                SEED,
                issued(),
                faults,
                jvms.stream().mapToLong(Jvm::longestCallMillis).max().orElseThrow());
        assertNothingUnexpected();
        callers().collect(groupingBy(Caller::tag)).forEach(FaultRunTest::assertSound);
        assertThat(callers())
                .as("callers that were refused")
                .noneMatch(caller -> caller.journal().refusals() > 0);
        assertThat(jvms.get(2).log())
                .contains(urls.stream().map(url -> "passed over: " + url).toList());
    }

    private void awaitListening(int port) {
        soon(() -> assertThatCode(() -> new Socket(InetAddress.getLoopbackAddress(), port).close())
                .doesNotThrowAnyException());
    }

    /** The tag {@code plain} holds at most two steps, so every client has had to lease meanwhile. */
    private void awaitMoreThanIsHeld() {
        for (Jvm client : jvms.subList(2, jvms.size())) {
            Journal plain = client.living().get(0).journal();
            int before = plain.count();
            soon(() -> assertThat(plain.count()).isGreaterThan(before + 4500));
        }
    }

    private Map<String, Object> routeTo(List<? extends ServerProcess> servers) {
        Map<String, Object> properties = new HashMap<>(Map.of("origin", System.currentTimeMillis()));
        for (ServerProcess server : servers) {
            TcpProxy proxy = TcpProxy.to(server.port());
            proxies.add(proxy);
            if (server instanceof SqlServer sql) {
                Database database = sql.newDatabase();
                properties.putAll(Map.of(
                        "url", database.urlThrough(proxy), "user", database.user(), "password", database.password()));
            } else {
                properties.putAll(Map.of(
                        "port", server.port(), "proxy." + server.port(), proxy.port(), "cluster", servers.size() > 1));
            }
        }
        return properties;
    }

    private Stream<Caller> callers() {
        return jvms.stream().flatMap(jvm -> jvm.callers().stream());
    }

    private long issued() {
        return callers().mapToLong(caller -> caller.journal().count()).sum();
    }

    /** So that the next fault strikes a system at work. */
    private void awaitMoreIds() {
        long before = issued();
        soon(() -> assertThat(issued()).isGreaterThan(before + 2000));
    }

    private void awaitEveryCaller() {
        for (Caller caller : jvms.stream().flatMap(jvm -> jvm.living().stream()).toList()) {
            int before = caller.journal().count();
            soon(() -> assertThat(caller.journal().count()).as(caller.tag()).isGreaterThan(before));
        }
    }

    private void soon(Runnable assertion) {
        try {
            await().pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(10))
                    .atMost(Duration.ofSeconds(30))
                    .untilAsserted(assertion::run);
        } catch (RuntimeException e) {
            jvms.forEach(jvm -> System.out.println(jvm.log()));
            throw e;
        }
    }

    /** A false alarm of a rewind counts too, even if no caller met it. */
    private void assertNothingUnexpected() {
        assertThat(jvms.stream().flatMap(jvm -> jvm.log().lines()))
                .filteredOn(line -> line.contains(IssuingApplication.UNEXPECTED) || line.contains(" is stopped"))
                .isEmpty();
    }

    private static void assertSound(String tag, List<Caller> callers) {
        List<long[]> byCaller =
                callers.stream().map(caller -> caller.journal().ids()).toList();
        if (!tag.equals("sharded")) {
            byCaller.forEach(ids ->
                    assertThat(notRising(ids)).as("out of order in " + tag).isEmpty());
        }
        long[] all = byCaller.stream().flatMapToLong(Arrays::stream).sorted().toArray();
        assertThat(notRising(all)).as("repeated in " + tag).isEmpty();
        if (tag.equals("snowflake")) {
            long changes =
                    byCaller.stream().mapToLong(FaultRunTest::changesOfWorker).sum();
            System.out.printf("Snowflake: %,d IDs; its callers saw %,d changes of worker%n", all.length, changes);
            assertThat(changes).as("changes of worker").isPositive();
        } else if (!tag.equals("plain")) {
            assertThat(String.valueOf(all[all.length - 1]))
                    .as("a midnight was crossed")
                    .doesNotStartWith(String.valueOf(all[0]).substring(0, 8));
        }
    }

    private static long changesOfWorker(long[] ids) {
        return IntStream.range(1, ids.length)
                .filter(i -> IssuingApplication.workerOf(ids[i]) != IssuingApplication.workerOf(ids[i - 1]))
                .count();
    }

    private static List<Long> notRising(long[] ids) {
        return IntStream.range(1, ids.length)
                .filter(i -> ids[i] <= ids[i - 1])
                .limit(10)
                .mapToObj(i -> ids[i])
                .toList();
    }
}
