package dev.idstarter.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.harness.RedisBackend;
import dev.idstarter.testservers.RedisServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisStoreTest extends SegmentContract<RedisBackend> {

    @Override
    RedisBackend newBackend() {
        return RedisBackend.on(RedisServer.shared());
    }

    @Test
    void keysHaveTheDocumentedNamesAndNeverExpire() {
        node().with("redis.key-prefix=id:").tag("named", DAILY).start();

        assertThat(store.redis().keys("id:{named}*")).containsOnly("id:{named}@20180730", "id:{named}:state");
        assertThat(store.redis().opsForValue().get("id:{named}@20180730")).isEqualTo("5000");
        assertThat(store.redis().getExpire("id:{named}@20180730")).isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"12\"", "1.5", "-3", "9223372036854775808"})
    void aKeyThatHoldsNoCounterIsRefused(String value) {
        store.redis().opsForValue().set(store.key("t"), value);

        assertThat(node().tag("t").refusal()).contains("{t}", "is not a counter");
        assertThat(store.state("t", "strategy")).isNull();
    }
}
