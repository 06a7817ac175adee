package dev.idstarter.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;
import org.junit.jupiter.api.Test;

class MySqlSeriesTest extends SeriesContract {

    @Override
    SqlBackend newBackend() {
        return SqlBackend.on(Kind.MYSQL);
    }

    @Test
    void aCopyOfTheTableWithoutItsKeyGivesNoGaplessNumber() {
        Node node = node().tag("bill", SERIES, GAPLESS).start();
        store.sql().execute("ALTER TABLE id_series DROP PRIMARY KEY");

        assertThatThrownBy(() -> transactions(node)
                        .execute(status -> series(node, "bill").nextLong()))
                .hasMessageContaining("lacks its primary key");
        assertThat(store.rows("id_series")).isEmpty();
    }
}
