package dev.idstarter.stores;

import dev.idstarter.harness.RedisBackend;
import dev.idstarter.testservers.RedisServer;
import org.junit.jupiter.api.Tag;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;

/** Drivers other than Lettuce take another way to the server. */
@Tag("slow")
class JedisStoreTest extends SegmentContract<RedisBackend> {

    @Override
    RedisBackend newBackend() {
        RedisStandaloneConfiguration address =
                RedisBackend.address(RedisServer.shared().port());
        return new RedisBackend(address, () -> new JedisConnectionFactory(address));
    }
}
