package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.harness.Node;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.testservers.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;

/** The rights and server settings that the manual's Redis page asks for. */
class RedisSettingsTest {

    @RegisterExtension
    final Logs logs = new Logs();

    private static String[] documentedUser() throws IOException {
        return Files.readAllLines(Path.of("../docs/redis.md")).stream()
                .filter(line -> line.startsWith("ACL SETUSER"))
                .findFirst()
                .orElseThrow()
                .split(" ");
    }

    private static Node.Builder asUser(RedisBackend backend, RedisServer server, boolean jedis) {
        var address = RedisBackend.address(server.port());
        address.setUsername("ids");
        address.setPassword("secret");
        address.setDatabase(1);
        return backend.node()
                .with("redis.key-prefix=id:")
                .bean(
                        "redis",
                        RedisConnectionFactory.class,
                        () -> jedis ? new JedisConnectionFactory(address) : RedisBackend.lettuce(address))
                .tag("t", "step=10");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theDocumentedRightsSufficeAndAMissingTimeIsNamed(boolean jedis) throws IOException {
        try (RedisServer server = RedisServer.start("--appendfsync", "no");
                RedisBackend backend = RedisBackend.on(server)) {
            server.call(documentedUser());
            Node.Builder builder = asUser(backend, server, jedis);

            try (Node node = builder.start()) {
                assertThat(times(30, node.tag("t")::nextLong)).endsWith(30L);
                assertThat(logs.warnings()).anyMatch(line -> line.contains("appendfsync always"));
            }

            server.call("acl", "setuser", "ids", "-time");
            assertThat(builder.refusal()).contains("+time");
        }
    }

    @Test
    void theDocumentedRightsSufficeOnACluster() throws IOException {
        String[] user = documentedUser();
        List<RedisServer> servers = FaultSite.cluster().nodes();
        servers.forEach(server -> server.call(user));
        var address = new RedisClusterConfiguration(FaultSite.cluster().addresses());
        address.setUsername("ids");
        address.setPassword("secret");
        try (RedisBackend backend = new RedisBackend(address, () -> RedisBackend.lettuce(address))) {
            Node node = backend.node()
                    .with("redis.key-prefix=id:")
                    .tag("b", "step=10")
                    .start();

            assertThat(times(30, node.tag("b")::nextLong)).endsWith(30L);
            assertThat(servers.get(0).call("client", "list")).containsPattern("cmd=eval user=ids");
        }
    }

    @Test
    void aServerThatStopsSyncingDuringRewritesGetsAWarning() {
        try (RedisServer server = RedisServer.start("--no-appendfsync-on-rewrite", "yes");
                RedisBackend backend = RedisBackend.on(server)) {
            backend.node().tag("t").start();

            assertThat(logs.warnings()).anyMatch(line -> line.contains("no-appendfsync-on-rewrite no"));
        }
    }
}
