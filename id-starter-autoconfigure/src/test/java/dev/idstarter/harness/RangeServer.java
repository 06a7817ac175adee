package dev.idstarter.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.idstarter.IdGenerators;
import dev.idstarter.internal.remote.RangeRoute;
import dev.idstarter.testservers.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A node's range route on the JDK's HTTP server, on loopback. The outside applications serve it on Spring MVC. */
public final class RangeServer implements AutoCloseable {

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    /** A stand-in for whatever may answer in a server's place. */
    public interface Handler {
        void handle(HttpExchange exchange, RangeRoute route) throws IOException;
    }

    public final Node node;
    private final HttpServer http;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile Handler handler = RangeServer::answer;

    public RangeServer(Node node) {
        this(node, 0);
    }

    public RangeServer(Node node, int port) {
        this.node = node;
        RangeRoute route = routeOf(node);
        try {
            http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        http.createContext("/sequence/ranges", exchange -> {
            try (exchange) {
                handler.handle(exchange, route);
            }
        });
        http.setExecutor(threads);
        http.start();
    }

    public static void answer(HttpExchange exchange, RangeRoute route) throws IOException {
        RangeRoute.Response response = route.answer(exchange.getRequestURI().getRawQuery());
        send(exchange, response.status(), response.headers(), response.body());
    }

    public static void send(HttpExchange exchange, int status, Map<String, String> headers, String body)
            throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        headers.forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
        exchange.getResponseBody().write(bytes);
    }

    private static RangeRoute routeOf(Node node) {
        return new RangeRoute(node.context().getBean(IdGenerators.class), tag -> true);
    }

    /** As if this address had been deployed anew. */
    public void forwardTo(Node other) {
        RangeRoute route = routeOf(other);
        handleWith((exchange, former) -> answer(exchange, route));
    }

    public void handleWith(Handler other) {
        handler = other;
    }

    public String url() {
        return "http://" + Loopback.HOST + ":" + http.getAddress().getPort();
    }

    @Override
    public void close() {
        http.stop(0);
        threads.shutdownNow();
        node.close();
    }
}
