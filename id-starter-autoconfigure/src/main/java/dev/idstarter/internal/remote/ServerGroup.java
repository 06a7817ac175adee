package dev.idstarter.internal.remote;

import static dev.idstarter.internal.Text.quote;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idstarter.internal.engine.store.StoreExecutor;
import dev.idstarter.internal.strategy.segment.LeaseReply;
import java.lang.reflect.Method;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * Gets one reply out of several servers. It begins with the one that answered last, and adds the next as soon as one has
 * failed or has had its share of the time. A slow server's reply still counts, and a range that comes second is a gap.
 */
final class ServerGroup implements AutoCloseable {

    private static final Log LOG = LogFactory.getLog(ServerGroup.class);

    /** A request to one server, which throws {@link NoReplyException} unless the reply is usable. */
    interface Question {
        RangeResponse ask(ServerEndpoint server) throws InterruptedException;
    }

    private final List<ServerEndpoint> all;
    private final ExecutorService threads = Executors.newCachedThreadPool(StoreExecutor.daemons("remote-http"));
    private final Set<ServerEndpoint> reported = ConcurrentHashMap.newKeySet();
    private volatile int preferred;
    private @Nullable HttpClient http;

    ServerGroup(RemoteSettings settings) {
        this.all = settings.urls().stream()
                .map(url -> new ServerEndpoint(url, settings.headers(), this::http))
                .toList();
    }

    private synchronized HttpClient http() {
        if (http == null) {
            http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .followRedirects(HttpClient.Redirect.NEVER)
                    .executor(threads)
                    .build();
        }
        return http;
    }

    /** A client can be shut down from Java 21 on. Before that, its connections end when it has been collected. */
    synchronized void disconnect() {
        Method shutdown = ReflectionUtils.findMethod(HttpClient.class, "shutdown");
        if (http != null && shutdown != null) {
            ReflectionUtils.invokeMethod(shutdown, http);
        }
        http = null;
    }

    List<ServerEndpoint> all() {
        return all;
    }

    /** A server that says "stopped" may be alone in that, so its reply counts only if no other gives a better one. */
    RangeResponse ask(Duration limit, Question question) {
        List<ServerEndpoint> order = new ArrayList<>(all);
        Collections.rotate(order, -preferred);
        return ask(order, limit, question);
    }

    RangeResponse ask(List<ServerEndpoint> order, Duration limit, Question question) {
        // A little early, so that the engine's own limit doesn't hide what each server has done.
        long deadline = System.nanoTime() + limit.toNanos() * 19 / 20;
        long share = limit.toNanos() / (order.size() + 1);
        CompletionService<RangeResponse> replies = new ExecutorCompletionService<>(threads);
        IdentityHashMap<Future<RangeResponse>, ServerEndpoint> pending = new IdentityHashMap<>();
        Map<ServerEndpoint, NoReplyException> failures = new LinkedHashMap<>();
        Iterator<ServerEndpoint> unasked = order.iterator();
        RangeResponse stopped = null;
        try {
            while ((unasked.hasNext() || !pending.isEmpty()) && System.nanoTime() - deadline < 0) {
                if (unasked.hasNext()) {
                    ServerEndpoint next = unasked.next();
                    pending.put(replies.submit(() -> question.ask(next)), next);
                    failures.put(next, next.failure("gave no reply in time", false));
                }
                Future<RangeResponse> done =
                        replies.poll(unasked.hasNext() ? share : deadline - System.nanoTime(), NANOSECONDS);
                if (done == null) {
                    continue;
                }
                ServerEndpoint server = Objects.requireNonNull(pending.remove(done));
                try {
                    RangeResponse response = done.get();
                    if (response.lease().outcome() != LeaseReply.Status.STOPPED) {
                        return chosen(order, server, failures, response);
                    }
                    stopped = response;
                    failures.put(
                            server,
                            server.failure("is stopped: " + response.lease().reason(), false));
                } catch (ExecutionException e) {
                    failures.put(
                            server,
                            e.getCause() instanceof NoReplyException failure
                                    ? failure
                                    : server.failure("failed: " + quote(String.valueOf(e.getCause())), false));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            pending.keySet().forEach(request -> request.cancel(true));
        }
        if (stopped != null) {
            return stopped;
        }
        throw new NoReplyException(
                failures.values().stream().map(NoReplyException::what).collect(Collectors.joining(" ")),
                failures.values().stream().allMatch(failure -> failure.lasting));
    }

    private RangeResponse chosen(
            List<ServerEndpoint> order,
            ServerEndpoint server,
            Map<ServerEndpoint, NoReplyException> failures,
            RangeResponse response) {
        reported.remove(server);
        if (order.size() == all.size() && order.indexOf(server) > 0) {
            preferred = all.indexOf(server);
            for (ServerEndpoint passed : order.subList(0, order.indexOf(server))) {
                report(passed, Objects.requireNonNull(failures.get(passed)).what());
            }
        }
        return response;
    }

    /** Once, until that server has answered again. */
    void report(ServerEndpoint server, String what) {
        if (reported.add(server)) {
            LOG.warn("A server in id-starter.remote.urls is passed over: " + what);
        }
    }

    @Override
    public void close() {
        disconnect();
        threads.shutdownNow();
    }
}
