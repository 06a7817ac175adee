package dev.idstarter.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RedisServerTest {

    @Test
    void clusterSpreadsKeysOverThreePrimariesAndKeepsThemThroughAKill() {
        try (RedisCluster cluster = RedisCluster.start()) {
            List<String> keys = List.of("a", "b", "c");
            keys.forEach(key -> cluster.call("set", key, key));
            cluster.restart();
            assertThat(keys)
                    .allSatisfy(key -> assertThat(cluster.call("get", key)).isEqualTo(key));
            assertThat(cluster.nodes()).extracting(node -> node.call("dbsize")).containsExactly("1", "1", "1");
        }
    }

    @Test
    void blackHoleSilencesOpenConnectionsOnly() throws IOException {
        try (TcpProxy proxy = TcpProxy.to(RedisServer.shared().port());
                Socket open = connect(proxy)) {
            proxy.blackHole();
            open.setSoTimeout(200);
            assertThatExceptionOfType(SocketTimeoutException.class).isThrownBy(() -> ping(open));
            connect(proxy).close();
        }
    }

    @Test
    void refusalStopsNewConnectionsAndACutStopsOpenOnes() throws IOException {
        try (TcpProxy proxy = TcpProxy.to(RedisServer.shared().port());
                Socket open = connect(proxy)) {
            proxy.refuse();
            assertThatIOException().isThrownBy(() -> connect(proxy));
            ping(open);
            proxy.cutAll();
            assertThatIOException().isThrownBy(() -> ping(open));
            proxy.heal();
            connect(proxy).close();
        }
    }

    @Test
    void latencyHoldsARequestBack() throws IOException {
        try (TcpProxy proxy = TcpProxy.to(RedisServer.shared().port());
                Socket open = connect(proxy)) {
            proxy.latency(Duration.ofMillis(100));
            long start = System.nanoTime();
            ping(open);
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(100));
        }
    }

    private static Socket connect(TcpProxy proxy) throws IOException {
        Socket socket = new Socket(Loopback.address(), proxy.port());
        ping(socket);
        return socket;
    }

    private static void ping(Socket socket) throws IOException {
        socket.getOutputStream().write("PING\r\n".getBytes(UTF_8));
        if (!new String(socket.getInputStream().readNBytes(7), UTF_8).equals("+PONG\r\n")) {
            throw new EOFException();
        }
    }
}
