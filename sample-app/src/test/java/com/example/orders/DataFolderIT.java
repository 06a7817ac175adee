package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DataFolderIT {

    @Test
    void releasedFolderOpens() throws SQLException {
        try (Sample sample = Sample.onH2("released-data.sql")) {
            assertThat(sample.items()).containsExactly("cups", "tea");
            JsonNode old = Sample.json(sample.get("/orders")).get(0);
            assertThat(old.get("trackingCode").isNull()).isTrue();
            assertThat(Sample.invoiceCount(sample.invoice(old, "NYC", false))).isEqualTo(1);
            assertThat(sample.take("user", 1)).containsExactly("101");
            sample.order("pot");
            assertThat(sample.items()).containsExactly("pot", "cups", "tea");
        }
    }

    @Test
    @Tag("slow")
    void threeKillsRepeatNoIdAndSkipNoInvoice() throws SQLException {
        try (Sample sample = Sample.onH2("released-data.sql")) {
            Kills.assertRepeatAndSkipNothing(sample);
        }
    }
}
