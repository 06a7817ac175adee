package dev.idstarter.testservers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Forwards one loopback port to another, with the faults of a bad network on request. */
public final class TcpProxy implements AutoCloseable {

    /** A commit in any of the SQL protocols, but not {@code autocommit} or {@code READ COMMITTED}. */
    public static final Pattern COMMIT = Pattern.compile("(?i)(?<![a-z_])commit(?![a-z_])");

    private record Trap(Pattern request, boolean forward, CompletableFuture<Void> sprung) {}

    private final ServerSocket listener;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Trap> trap = new AtomicReference<>();
    private final AtomicInteger accepted = new AtomicInteger();
    private volatile List<Integer> serverPorts;
    private volatile Duration latency = Duration.ZERO;
    private volatile boolean refusing;

    private TcpProxy(int serverPort) throws IOException {
        this.listener = Loopback.listen(0);
        this.serverPorts = List.of(serverPort);
    }

    public static TcpProxy to(int serverPort) {
        try {
            TcpProxy proxy = new TcpProxy(serverPort);
            inBackground(proxy::accept);
            return proxy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    public int openConnections() {
        return links.size();
    }

    /** Sends new connections to another server, as after a failover. */
    public void redirect(int serverPort) {
        this.serverPorts = List.of(serverPort);
    }

    /** Sends new connections to each of these servers in turn, as a load balancer does. */
    public void balance(List<Integer> serverPorts) {
        this.serverPorts = List.copyOf(serverPorts);
    }

    /** Holds each request back, which makes every round trip this much longer. */
    public void latency(Duration latency) {
        this.latency = latency;
    }

    /** The connections that are open now stay open and never deliver another byte. New ones work. */
    public void blackHole() {
        links.forEach(link -> link.silent = true);
    }

    /** Closes new connections at once. Open ones go on. */
    public void refuse() {
        refusing = true;
    }

    public void cutAll() {
        links.forEach(Link::cut);
    }

    /** Cuts the connection of the next matching request, which the server never sees. Completes at the cut. */
    public CompletableFuture<Void> cutBefore(Pattern request) {
        return set(new Trap(request, false, new CompletableFuture<>()));
    }

    /** Forwards the next matching request and cuts its connection in place of the reply. Completes at the cut. */
    public CompletableFuture<Void> cutAfter(Pattern request) {
        return set(new Trap(request, true, new CompletableFuture<>()));
    }

    /** Ends the latency, the refusals and a cut that has not happened yet. Black holes stay. */
    public void heal() {
        latency = Duration.ZERO;
        refusing = false;
        trap.set(null);
    }

    @Override
    public void close() {
        refuse();
        closeQuietly(listener);
        cutAll();
    }

    private CompletableFuture<Void> set(Trap next) {
        trap.set(next);
        return next.sprung();
    }

    private @Nullable Trap trapSprungBy(byte[] request, int length) {
        Trap armed = trap.get();
        boolean matches = armed != null
                && armed.request()
                        .matcher(new String(request, 0, length, ISO_8859_1))
                        .find();
        return matches && trap.compareAndSet(armed, null) ? armed : null;
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                new Link(listener.accept()).open();
            } catch (IOException listenerClosedOrServerDown) {
                // The client has been cut off, which is all that it should learn.
            }
        }
    }

    private static void inBackground(Runnable task) {
        Thread thread = new Thread(task, "tcp-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(AutoCloseable socket) {
        try {
            socket.close();
        } catch (Exception alreadyBroken) {
            // Broken is what was wanted.
        }
    }

    /** A client's connection and the one to the server that carries it on. */
    private final class Link {

        private final Socket client;
        private final Socket server = new Socket();
        private volatile boolean silent;
        private volatile @Nullable Trap sprung;

        Link(Socket client) {
            this.client = client;
        }

        void open() throws IOException {
            links.add(this);
            try {
                if (refusing) {
                    throw new IOException("Refused");
                }
                List<Integer> ports = serverPorts;
                int serverPort = ports.get(accepted.getAndIncrement() % ports.size());
                server.connect(new InetSocketAddress(listener.getInetAddress(), serverPort));
                server.setTcpNoDelay(true);
                client.setTcpNoDelay(true);
            } catch (IOException e) {
                cut();
                throw e;
            }
            inBackground(this::forwardRequests);
            inBackground(this::forwardReplies);
        }

        private void forwardRequests() {
            byte[] bytes = new byte[65_536];
            try {
                InputStream requests = client.getInputStream();
                for (int length = requests.read(bytes); length > 0; length = requests.read(bytes)) {
                    TimeUnit.NANOSECONDS.sleep(latency.toNanos());
                    if (silent) {
                        continue;
                    }
                    Trap hit = trapSprungBy(bytes, length);
                    if (hit != null) {
                        sprung = hit;
                        if (!hit.forward()) {
                            break;
                        }
                    }
                    server.getOutputStream().write(bytes, 0, length);
                }
            } catch (IOException | InterruptedException ended) {
                // Either side has gone.
            }
            end();
        }

        private void forwardReplies() {
            byte[] bytes = new byte[65_536];
            try {
                InputStream replies = server.getInputStream();
                for (int length = replies.read(bytes); length > 0 && sprung == null; length = replies.read(bytes)) {
                    if (!silent) {
                        client.getOutputStream().write(bytes, 0, length);
                    }
                }
            } catch (IOException ended) {
                // Either side has gone.
            }
            end();
        }

        /** A black hole does not even tell one side that the other has gone. */
        private void end() {
            if (!silent) {
                cut();
            }
        }

        void cut() {
            Trap hit = sprung;
            if (hit != null) {
                hit.sprung().complete(null);
            }
            closeQuietly(client);
            closeQuietly(server);
            links.remove(this);
        }
    }
}
