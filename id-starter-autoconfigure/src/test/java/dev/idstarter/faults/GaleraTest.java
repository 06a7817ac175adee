package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.GaleraCluster;
import dev.idstarter.testservers.TcpProxy;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Two primaries behind a load balancer, each of which applies the other's commits a little later. */
@Tag("slow")
class GaleraTest {

    private static final List<String> TAGS = List.of("segment", "sharded", "series");

    private static GaleraCluster cluster;

    @BeforeAll
    static void start() {
        cluster = GaleraCluster.start();
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noTagStopsOrRepeats(boolean privatePool) {
        Database database = cluster.first().newDatabase();
        try (TcpProxy balancer = TcpProxy.to(cluster.first().port());
                SqlBackend store =
                        new SqlBackend(database.urlThrough(balancer), database.user(), database.password())) {
            Node.Builder builder = store.node()
                    .with("verify-interval=20ms")
                    .tag("segment", "step=1", "max-buffer=0")
                    .tag("sharded", "strategy=sharded-step")
                    .tag("series", "strategy=series");
            if (!privatePool) {
                builder.bean(
                        "dataSource",
                        DataSource.class,
                        () -> new DriverManagerDataSource(
                                database.urlThrough(balancer), database.user(), database.password()));
            }
            Node first = builder.start();
            balancer.balance(cluster.ports());
            List<Node> nodes = List.of(first, builder.start());

            List<String> ids = flat(together(12, caller -> take(nodes.get(caller % 2), TAGS.get(caller % 3))));

            assertThat(ids).doesNotHaveDuplicates();
            for (String tag : TAGS) {
                assertThat(ids).filteredOn(id -> id.startsWith(tag)).hasSizeGreaterThan(600);
                assertThat(store.state(tag, "stop_mark")).isNull();
            }
        }
    }

    private static List<String> take(Node node, String tag) {
        List<String> ids = new ArrayList<>();
        for (int call = 0; call < 300; call++) {
            try {
                ids.add(tag + node.tag(tag).nextLong());
            } catch (StoreUnavailableException lostAConflict) {
                // Of two commits to one row on different nodes, Galera undoes one.
            }
        }
        return ids;
    }
}
