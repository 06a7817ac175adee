package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Kills a sample three times, and uses every tag before and after each kill. London must have no invoice yet. */
final class Kills {

    private Kills() {}

    static void assertRepeatAndSkipNothing(Sample sample) {
        int earlierOrders = sample.items().size();
        List<String> ids = new ArrayList<>(takeFromEveryTag(sample, 1));
        for (int invoice = 2; invoice <= 4; invoice++) {
            sample.restart();
            ids.addAll(takeFromEveryTag(sample, invoice));
        }
        assertThat(ids).hasSize(4 * 1063).doesNotHaveDuplicates();
        assertThat(sample.items()).hasSize(earlierOrders + 4);
    }

    /** Each batch is committed a moment before the kill, when a store that writes late would lose it. */
    private static List<String> takeFromEveryTag(Sample sample, int invoice) {
        JsonNode order = sample.order("tea");
        assertThat(sample.invoice(order, "LON", true).body()).contains("failed on purpose");
        assertThat(Sample.invoiceCount(sample.invoice(order, "LON", false))).isEqualTo(invoice);
        List<String> ids = new ArrayList<>();
        for (String field : List.of("id", "orderNo", "trackingCode")) {
            ids.add(order.get(field).asString());
        }
        ids.addAll(sample.take("user", 1000));
        ids.addAll(sample.take("TEST_NO", 20));
        ids.addAll(sample.take("REQ_MY", 20));
        ids.addAll(sample.take("tracking", 20));
        return ids;
    }
}
