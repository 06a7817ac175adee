package dev.idstarter.stores;

import org.junit.jupiter.api.Tag;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.testservers.RedisCluster;

@Tag("slow")
class RedisClusterStoreTest extends SegmentContract<RedisBackend> {

    @Override
    RedisBackend newBackend() {
        return RedisBackend.on(RedisCluster.shared());
    }
}
