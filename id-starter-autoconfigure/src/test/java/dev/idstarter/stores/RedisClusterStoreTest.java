package dev.idstarter.stores;

import dev.idstarter.harness.RedisBackend;
import dev.idstarter.testservers.RedisCluster;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class RedisClusterStoreTest extends SegmentContract<RedisBackend> {

    @Override
    RedisBackend newBackend() {
        return RedisBackend.on(RedisCluster.shared());
    }
}
