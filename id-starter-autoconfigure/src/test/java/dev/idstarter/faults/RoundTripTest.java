package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Node;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How many statements the usual work takes. */
class RoundTripTest {

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void anUncontendedReservationAndALoneShardedIdAreOneStatementEach(Store store) {
        try (FaultSite site = new FaultSite(store)) {
            TappedDataSource tap = new TappedDataSource(site.database);
            Node node = site.node()
                    .with("verify-interval=0", "tags[segment].step=1", "tags[segment].max-buffer=1")
                    .bean("dataSource", DataSource.class, tap::behindHikari)
                    .start();
            for (String tag : site.tags()) {
                times(5, node.tag(tag)::nextLong);
                eventually(() -> assertThat(node.status("segment").buffered()).isEqualTo(1));
                tap.sent.clear();

                times(20, node.tag(tag)::nextLong);

                eventually(() -> assertThat(node.status("segment").buffered()).isEqualTo(1));
                assertThat(tap.sent)
                        .filteredOn(sent -> sent.sql().contains("id_tag_state") || sent.inTransaction())
                        .hasSize(20)
                        .allMatch(sent -> sent.sql().startsWith("UPDATE") && !sent.inTransaction());
            }
        }
    }

    @Test
    void aRestartTakesOneReservationForEachSegmentTagAndAFewStatementsForAll() {
        try (FaultSite site = new FaultSite(Store.MYSQL)) {
            TappedDataSource tap = new TappedDataSource(site.database);
            Node.Builder builder = site.backend
                    .node()
                    .with("verify-interval=0")
                    .bean("dataSource", DataSource.class, tap::behindHikari);
            for (int i = 0; i < 100; i++) {
                builder.tag("t" + i, i % 5 == 0 ? "strategy=sharded-step" : "date-pattern=yyyy");
            }
            builder.start().close();
            assertThat(tap.count("WHERE biz_tag IS NOT NULL"))
                    .as("listings for 100 new tags")
                    .isEqualTo(1);
            assertThat(tap.count("LOWER(")).isZero();
            tap.sent.clear();

            builder.start();

            assertThat(tap.count("UPDATE leafsegment")).isEqualTo(80);
            assertThat(tap.sent).hasSizeLessThan(80 + 50);
        }
    }
}
