package dev.idstarter.simulation;

import com.sun.net.httpserver.HttpServer;
import dev.idstarter.harness.RangeServer;
import dev.idstarter.internal.remote.RangeRoute;
import dev.idstarter.testservers.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The address on loopback at which the remote clients of one history reach the range route of whichever node serves. */
final class RangeAddress implements AutoCloseable {

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    /** So that a late request of an earlier history, which had the same port, reaches nothing. */
    private final String path = "/" + UUID.randomUUID();

    private final HttpServer http;
    private volatile RangeRoute route;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile Instance server;
    private Thread caller;

    RangeAddress() {
        try {
            http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        http.createContext(path, exchange -> {
            try (exchange) {
                RangeRoute.Response response = server.wire.isCut()
                        ? new RangeRoute.Response(503, "")
                        : route.answer(exchange.getRequestURI().getRawQuery());
                if (response.status() != 200) {
                    releaseCaller();
                }
                RangeServer.send(exchange, response.status(), response.headers(), response.body());
            }
        });
        http.setExecutor(threads);
        http.start();
    }

    void leadTo(Instance node) {
        if (!node.equals(server)) {
            route = new RangeRoute(node, tag -> true);
            server = node;
        }
    }

    /** Runs a client's call, and ends its wait if the server refuses: the client would try again until its timeout. */
    void call(Runnable call) {
        setCaller(Thread.currentThread());
        try {
            call.run();
        } finally {
            setCaller(null);
            Thread.interrupted();
        }
    }

    private synchronized void setCaller(Thread thread) {
        caller = thread;
    }

    private synchronized void releaseCaller() {
        if (caller != null) {
            caller.interrupt();
        }
    }

    String url() {
        return "http://" + Loopback.HOST + ":" + http.getAddress().getPort() + path;
    }

    @Override
    public void close() {
        http.stop(0);
        threads.shutdownNow();
    }
}
