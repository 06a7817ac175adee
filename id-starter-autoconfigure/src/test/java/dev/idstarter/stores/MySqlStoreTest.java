package dev.idstarter.stores;

import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;

class MySqlStoreTest extends SqlContract {

    @Override
    SqlBackend newBackend() {
        return SqlBackend.on(Kind.MYSQL);
    }

    @Test
    void fourNodesWithSixteenThreadsEachRepeatNothing() {
        Node.Builder builder = node().tag("user", "step=100").tag("TEST_NO", SHARDED, "prefix=NO");
        List<Node> nodes = together(4, i -> builder.start());

        List<Long> keys = flat(together(64, i -> times(15_625, nodes.get(i % 4).tag("user")::nextLong)));
        List<String> numbers = flat(together(
                64, i -> times(i < 32 ? 312 : 313, nodes.get(i % 4).tag("TEST_NO")::nextString)));

        assertThat(keys.stream().distinct().count()).isEqualTo(1_000_000);
        assertThat(numbers.stream().distinct().count()).isEqualTo(20_000);
    }
}
