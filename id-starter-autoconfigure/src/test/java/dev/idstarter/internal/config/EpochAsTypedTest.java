package dev.idstarter.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerator;
import dev.idstarter.ParsedId;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EpochAsTypedTest {

    private static final Instant START_OF_2020 = Instant.parse("2020-01-01T00:00:00Z");

    @AutoClose
    final SqlBackend store = SqlBackend.h2();

    private Node.Builder node(String epoch) {
        return store.node().yaml("id-starter.tags.t:\n  strategy: snowflake\n  epoch: " + epoch);
    }

    private Instant epochOf(String written) {
        IdGenerator ids = node(written).start().tag("t");
        ParsedId id = ids.parse(ids.nextString());
        return id.instant().orElseThrow().minusMillis(id.number() >> 22);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2020",
                "20200101",
                "202001010000",
                "1577836800",
                "2020-01-01",
                "2020-01-01 00:00:00Z",
                "2020-01-01T00:00:00"
            })
    void whatIsNoInstantIsRefusedWithAnExampleThatWorks(String written) {
        String refusal = node(written).refusal();

        assertThat(refusal).contains("id-starter.tags.t.epoch", written, "application.yml");
        assertThat(epochOf(refusal.replaceFirst(".* an instant such as (\\S+)\\.$", "$1")))
                .isEqualTo(START_OF_2020);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1577836800000", "2020-01-01T08:00:00+08:00"})
    void millisecondsAndAnOffsetAreAccepted(String written) {
        assertThat(epochOf(written)).isEqualTo(START_OF_2020);
    }
}
