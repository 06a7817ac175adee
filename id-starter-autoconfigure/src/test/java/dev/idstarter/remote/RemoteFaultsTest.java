package dev.idstarter.remote;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpExchange;
import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerator;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RangeServer;
import dev.idstarter.harness.RangeServer.Handler;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import dev.idstarter.internal.remote.RangeRoute;
import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.RedisServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class RemoteFaultsTest extends RemoteFixture {

    private static final Map<String, String> FORM = Map.of("Content-Type", "application/x-www-form-urlencoded");

    private static Handler changing(UnaryOperator<String> change) {
        return (exchange, route) -> RangeServer.send(exchange, 200, FORM, change.apply(body(exchange, route)));
    }

    private static String body(HttpExchange exchange, RangeRoute route) {
        return route.answer(exchange.getRequestURI().getRawQuery()).body();
    }

    private static Arguments reply(String said, Handler handler) {
        return Arguments.of(said, handler);
    }

    static Stream<Arguments> badReplies() {
        return Stream.of(
                reply(
                        "answered 200 with 'text/html'",
                        (exchange, route) -> RangeServer.send(
                                exchange,
                                200,
                                Map.of("Content-Type", "text/html"),
                                "<form>" + exchange.getRequestHeaders().values())),
                reply(
                        "answered 403 with no content type",
                        (exchange, route) -> RangeServer.send(exchange, 403, Map.of(), "")),
                reply("was cut after 80 bytes", (exchange, route) -> {
                    byte[] whole = body(exchange, route).getBytes(UTF_8);
                    FORM.forEach(exchange.getResponseHeaders()::set);
                    exchange.sendResponseHeaders(200, whole.length);
                    exchange.getResponseBody().write(whole, 0, 80);
                    exchange.getResponseBody().flush();
                    throw new IOException("cut");
                }),
                reply("cut short", changing(body -> body.substring(0, body.length() - 1))),
                reply("a cache had kept", changing(body -> body.replaceFirst("request=.*", "request=another"))),
                reply(
                        "was asked for",
                        changing(body -> body.replaceFirst("&last=", "&last=9").replace("checked", "leased"))),
                reply("Upgrade id-starter", changing(body -> body.replace("version=1", "version=2"))),
                reply("more than 16,384 bytes", changing(body -> "x".repeat(20_000) + "=&" + body)),
                reply("more than 16,384 bytes", (exchange, route) -> {
                    FORM.forEach(exchange.getResponseHeaders()::set);
                    exchange.sendResponseHeaders(200, 0);
                    while (true) {
                        exchange.getResponseBody().write(new byte[1000]);
                    }
                }));
    }

    @ParameterizedTest
    @MethodSource("badReplies")
    void noIdComesFromABadReplyAndTheMessageSaysWhatCameBack(String said, Handler bad, CapturedOutput log) {
        RangeServer server = server(store);
        Node.Builder client =
                client(server).with("remote.headers.Authorization=Bearer hunter2", "tags[t].max-buffer=0");
        IdGenerator ids = client.with("timeout=400ms").start().tag("t");

        server.handleWith(bad);

        assertThatThrownBy(ids::nextLong)
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContainingAll(server.url(), said)
                .hasMessageNotContaining("hunter2");
        up(server);
        eventually(() -> assertThat(ids.nextLong()).isPositive());
        assertThat(log).contains(said).doesNotContain("hunter2");
    }

    @Test
    void aRedirectIsNotFollowedSoItsTargetGetsNoCredentials() {
        RangeServer server = server(store);
        RangeServer target = server(store);
        AtomicInteger requests = new AtomicInteger();
        target.handleWith((exchange, route) -> requests.incrementAndGet());
        server.handleWith((exchange, route) -> RangeServer.send(
                exchange, 307, Map.of("Location", target.url() + "/sequence/ranges?token=hunter2"), ""));

        assertThat(client(server)
                        .with("remote.headers.Authorization=Bearer hunter2")
                        .refusal())
                .contains("307, a redirect to '" + target.url() + "/sequence/ranges'")
                .doesNotContain("hunter2");
        assertThat(requests).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gone", "silent", "failing"})
    void aFailedServerIsPassedOverWithinTheSameCall(String fault, CapturedOutput log) {
        RangeServer a = server(store);
        RangeServer b = server(store);
        IdGenerator ids = client(a, b).with("tags[t].max-buffer=0").start().tag("t");
        assertThat(ids.nextLong()).isEqualTo(1);
        String url = a.url();

        switch (fault) {
            case "gone" -> a.close();
            case "silent" -> a.handleWith((exchange, route) -> LockSupport.parkNanos(Long.MAX_VALUE));
            default -> down(a);
        }

        assertThat(times(50, ids::nextLong)).isSorted().startsWith(2L).endsWith(51L);
        assertThat(log.getAll()).containsOnlyOnce("is passed over: " + url);
    }

    @Test
    void aClientStartsWhileOneServerIsDownAndGoesOnFromMemoryWhileAllAre() {
        RangeServer a = server(store);
        RangeServer b = server(store);
        down(a);
        Node node = client(a, b).with("timeout=300ms").start();

        down(b);

        assertThat(times(10, node.tag("t")::nextLong)).startsWith(1L).endsWith(10L);
        assertThatThrownBy(node.tag("t")::nextLong)
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContainingAll(a.url(), b.url(), "502");
        assertThatThrownBy(client(a, b).with("timeout=100ms")::start)
                .hasStackTraceContaining("StoreUnavailableException");
    }

    @Test
    void startUpAsksAgainAfterItsFirstCheckOfSeveralTagsHasFailed() {
        RangeServer server = serve(store.node().tag("t", "max-buffer=0").tag("u", "max-buffer=0"));
        AtomicBoolean failed = new AtomicBoolean();
        server.handleWith((exchange, route) -> {
            if (exchange.getRequestURI().getRawQuery().contains("period=") && !failed.getAndSet(true)) {
                RangeServer.send(exchange, 502, Map.of(), "");
            } else {
                RangeServer.answer(exchange, route);
            }
        });

        Node node = client(server).tag("u").start();

        assertThat(failed).isTrue();
        assertThat(List.of(node.tag("t").nextLong(), node.tag("u").nextLong())).containsOnly(1L);
    }

    @Test
    void serversOnDifferentDatabasesAreRefusedAtStartUp() {
        RangeServer a = server(store);
        RangeServer other = server(closing(SqlBackend.h2()));

        assertThat(client(a, other).refusal())
                .contains("don't share one counter", other.url() + " is on another database");
        assertThat(store.counter("t")).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aServerOnACopyOfTheDatabaseIsRefusedAtStartUp(boolean first) {
        RangeServer a = server(store);
        client(a).start().close();
        RangeServer stale = server(copy());
        client(a).start().close();

        assertThat((first ? client(stale, a) : client(a, stale)).refusal())
                .contains("don't share one counter", stale.url() + " stands at 10, below the 20");
    }

    @Test
    void noIdComesFromAServerThatComesUpOnAnotherDatabase() {
        RangeServer a = server(store);
        RangeServer other = server(closing(SqlBackend.h2()), "start=5000");
        down(other);
        Node node =
                client(a, other).with("timeout=400ms", "tags[t].max-buffer=0").start();
        IdGenerator ids = node.tag("t");

        up(other);
        down(a);

        assertThatThrownBy(ids::nextLong).hasMessageContaining(other.url() + " is on another database");
        up(a);
        eventually(() -> assertThat(node.status("t").state()).isNotEqualTo(State.STOPPED));
        assertThat(ids.nextLong()).isLessThan(100);
    }

    @Test
    void aClientDropsWhatItHoldsWhenItsServersComeBackOnANewDatabase() {
        RangeServer server = server(store);
        Node node = client(server).with("verify-interval=50ms").start();

        server.forwardTo(closing(SqlBackend.h2()).node().tag("t").start());

        eventually(() -> assertThat(node.status("t").state()).isEqualTo(State.STOPPED));
        assertThatThrownBy(node.tag("t")::nextLong)
                .isInstanceOf(CounterRewoundException.class)
                .hasMessageContainingAll("is on another database", "The highest number known is 10.");
    }

    @Test
    void aBalancerWhoseServersDisagreeIsNotFloodedWithLeases() {
        RangeServer server = server(store);
        IdGenerator ids = client(server)
                .with("timeout=500ms", "tags[t].max-buffer=0")
                .start()
                .tag("t");
        AtomicInteger leases = new AtomicInteger();
        server.handleWith(changing(body -> body.contains("outcome=leased") && leases.incrementAndGet() > 0
                ? body.replace("outcome=leased", "outcome=stopped")
                : body));

        assertThatThrownBy(ids::nextLong)
                .isInstanceOf(StoreUnavailableException.class)
                .satisfies(failure -> assertThat(leases).hasValueLessThan(10))
                .hasMessageContaining("disagree");
    }

    @Test
    void aServerWhoseCountOfStopsChangesInEachReplyIsNotFlooded() {
        RangeServer server = server(store);
        IdGenerator ids = client(server)
                .with("timeout=1s", "tags[t].max-buffer=0")
                .start()
                .tag("t");
        AtomicInteger requests = new AtomicInteger();
        server.handleWith(changing(body -> body.replaceFirst("stops=\\d+", "stops=" + requests.incrementAndGet())));

        assertThatThrownBy(ids::nextLong)
                .isInstanceOf(StoreUnavailableException.class)
                .satisfies(failure -> assertThat(requests).hasValueLessThan(20))
                .hasMessageContaining("another count of stops in each reply");

        up(server);
        eventually(() -> assertThat(catchThrowable(ids::nextLong)).isNull());
    }

    @Test
    void aPeriodFarAheadOfTheStoresTimeIsNotTakenUp() {
        RangeServer server = server(store, "date-pattern=yyyyMMdd");
        IdGenerator ids = client(server).with("tags[t].max-buffer=0").start().tag("t");
        AtomicBoolean sent = new AtomicBoolean();
        server.handleWith(changing(body -> body.contains("outcome=leased") && !sent.getAndSet(true)
                ? body.replace("outcome=leased", "outcome=passed").replaceFirst("period=[-\\d]+", "period=9999-12-31")
                : body));

        assertThat(ids.nextString()).startsWith("2");
        assertThat(sent).isTrue();
    }

    @Test
    void aStopReachesAClientWhoseUsualServerIsSilent() {
        RangeServer a = server(store);
        RangeServer b = server(store);
        Node node = client(a, b).with("verify-interval=50ms", "timeout=600ms").start();
        a.handleWith((exchange, route) -> LockSupport.parkNanos(Long.MAX_VALUE));
        down(b);

        store.setState("t", "stop_mark", "10");
        up(b);

        eventually(() -> assertThat(node.status("t").state()).isEqualTo(State.STOPPED));
    }

    @Test
    void aStopReachesATagBehindOthersWhoseChecksHang() {
        Node.Builder serving = store.node();
        List<String> tags = List.of("a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "t");
        tags.forEach(tag -> serving.tag(tag, "max-buffer=0"));
        RangeServer server = serve(serving);
        Node.Builder client = client(server.url()).with("verify-interval=50ms", "timeout=400ms");
        tags.forEach(tag -> client.tag(tag, "step=10"));
        Node node = client.start();
        server.handleWith((exchange, route) -> {
            if (!exchange.getRequestURI().getQuery().startsWith("tag=j&")) {
                LockSupport.parkNanos(Long.MAX_VALUE);
            }
            RangeServer.answer(exchange, route);
        });

        store.setState("j", "stop_mark", "10");

        eventually(() -> assertThat(node.status("j").state()).isEqualTo(State.STOPPED));
    }

    @Test
    void theChecksOfSeveralTagsDoNotWaitForEachOther() {
        RangeServer server = serve(store.node().tag("s").tag("t"));
        client(server).tag("s").with("verify-interval=50ms", "timeout=1m").start();
        Set<String> asked = ConcurrentHashMap.newKeySet();

        server.handleWith((exchange, route) -> {
            asked.add(exchange.getRequestURI().getQuery().split("&", 2)[0]);
            LockSupport.parkNanos(Long.MAX_VALUE);
        });

        eventually(() -> assertThat(asked).containsOnly("tag=s", "tag=t"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "502 Bad Gateway\r\nContent-Type: text/html\r\nContent-Length: 2\r\n\r\nno",
                "200 OK\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: abc\r\n\r\nx",
                "502 Bad Gateway\r\nContent-Type: text/html\r\nContent-Length: 99999999999999999999\r\n\r\nx",
                "not a status\r\n\r\n",
                "503 Unavailable\r\nContent-Length: 0\r\n\r\n",
                "200 OK\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: 99999\r\n\r\nx",
                "200 OK\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: 99\r\n\r\nx"
            })
    void aReplyThatIsRefusedLeavesNoConnectionOpen(String reply) throws Exception {
        ServerSocket proxy = closing(new ServerSocket(0, 0, InetAddress.getLoopbackAddress()));
        CompletableFuture<Socket> answered = CompletableFuture.supplyAsync(() -> {
            try {
                Socket socket = closing(proxy.accept());
                socket.setSoTimeout(3000);
                assertThat(socket.getInputStream().read()).isEqualTo('P');
                socket.getOutputStream().write(("HTTP/1.1 " + reply).getBytes(UTF_8));
                return socket;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        String url = "http://" + Loopback.HOST + ":" + proxy.getLocalPort();

        client(url + "," + server(store).url()).tag("t").with("timeout=400ms").start();

        assertThat(answered.get().getInputStream().readAllBytes()).asString().startsWith("OST /sequence/ranges");
    }

    @Test
    void noIdComesFromACopyEvenOnceItHasOvertaken() {
        RangeServer a = server(store);
        client(a).start().close();
        SqlBackend copy = copy();
        RangeServer stale = server(copy);
        down(stale);
        Node node = client(a, stale).with("verify-interval=50ms").start();

        up(stale);
        down(a);
        eventually(() -> assertThat(node.status("t").state()).isEqualTo(State.STOPPED));
        copy.setCounter("t", 5000);
        awaitRequests(stale);

        assertThatThrownBy(node.tag("t")::nextLong)
                .isInstanceOf(CounterRewoundException.class)
                .hasMessageContaining(stale.url());
        assertThat(store.state("t", "stop_mark")).isNull();
        up(a);
        eventually(() -> assertThat(node.status("t").state()).isEqualTo(State.ISSUING));
        assertThat(node.tag("t").nextLong()).isEqualTo(21);
    }

    private static void awaitRequests(RangeServer server) {
        AtomicInteger answered = new AtomicInteger();
        server.handleWith((exchange, route) -> {
            RangeServer.answer(exchange, route);
            answered.incrementAndGet();
        });
        eventually(() -> assertThat(answered).hasValueGreaterThan(3));
    }

    @Test
    void aRestoreThatOnlyTheClientHasLivedThroughStopsItUntilTheTagIsResumed() {
        RangeServer server = server(store);
        Node node = client(server).with("verify-interval=50ms").start();
        times(100, node.tag("t")::nextLong);
        server.node.close();
        store.setCounter("t", 5);
        Node restarted = store.node().tag("t", "max-buffer=0").start();

        server.forwardTo(restarted);

        eventually(() -> assertThatThrownBy(node.tag("t")::nextLong)
                .isInstanceOf(CounterRewoundException.class)
                .hasMessageContainingAll("stands at", "idsresume"));
        restarted.resume(Map.of("tag", "t", "highestId", "100", "margin", "900", "apply", "true"));
        eventually(() -> assertThat(node.status("t").state()).isEqualTo(State.ISSUING));
        assertThat(node.tag("t").nextLong()).isEqualTo(1001);
    }

    @Test
    void aClientFindsARewindByItsOwnChecksThoughItsServerMakesNone() {
        RangeServer server = serve(store.node().with("verify-interval=0").tag("t", "max-buffer=0"));
        Node node = client(server).with("verify-interval=50ms").start();

        store.setCounter("t", 5);

        eventually(() -> assertThat(node.status("t").state()).isEqualTo(State.STOPPED));
        assertThat(store.state("t", "stop_mark")).isEqualTo("10");
    }

    @Test
    void aClientFollowsItsTagToAnotherStoreWithNoFailedCall() {
        RedisBackend redis = closing(RedisBackend.on(RedisServer.shared()));
        RangeServer old = server(store);
        RangeServer next = server(store);
        IdGenerator ids = client(old, next).start().tag("t");
        List<Long> taken = new ArrayList<>(times(100, ids::nextLong));

        Node moved = redis.node()
                .bean("dataSource", DataSource.class, store::pool)
                .tag("t", "moved-from.store=jdbc")
                .start();
        next.forwardTo(moved);
        taken.addAll(times(100, ids::nextLong));

        assertThat(taken).isSorted().doesNotHaveDuplicates();
        assertThat(taken.get(199)).isGreaterThan(store.counter("t"));
    }
}
