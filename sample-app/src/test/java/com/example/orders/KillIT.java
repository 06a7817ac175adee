package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.testservers.SqlServer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class KillIT {

    @Test
    void sampleKilledThreeTimesRepeatsNothingOnH2() {
        try (Sample sample = Sample.onH2()) {
            assertKillsRepeatNothing(sample);
            assertThat(sample.folder().resolve("data/sample.mv.db")).exists();
        }
    }

    @Test
    void sampleKilledThreeTimesRepeatsNothingOnMySql() {
        try (Sample sample =
                Sample.onMySql(SqlServer.shared(SqlServer.Kind.MYSQL).newDatabase(), Sample.QUICK_START)) {
            assertKillsRepeatNothing(sample);
            assertThat(sample.folder().resolve("data")).doesNotExist();
        }
    }

    private static void assertKillsRepeatNothing(Sample sample) {
        List<String> ids = new ArrayList<>(takeFromEveryTag(sample));
        for (int kill = 0; kill < 3; kill++) {
            sample.restart();
            ids.addAll(takeFromEveryTag(sample));
        }
        assertThat(ids).hasSize(4 * 1042).doesNotHaveDuplicates();
        assertThat(Sample.json(sample.get("/orders")).size()).isEqualTo(4);
    }

    /** Each batch is committed a moment before the kill, when a store that writes late would lose it. */
    private static List<String> takeFromEveryTag(Sample sample) {
        JsonNode order = Sample.json(sample.post("/orders", "{\"item\":\"tea\"}"));
        List<String> ids = new ArrayList<>(
                List.of(order.get("id").asString(), order.get("orderNo").asString()));
        ids.addAll(sample.take("user", 1000));
        ids.addAll(sample.take("TEST_NO", 20));
        ids.addAll(sample.take("REQ_MY", 20));
        return ids;
    }
}
