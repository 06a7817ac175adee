package com.example.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.mongodb.Documents.Purchase;
import org.junit.jupiter.api.Test;
import org.springframework.data.mongodb.core.bulk.Bulk;
import org.springframework.data.mongodb.core.bulk.BulkWriteOptions;

/** Spring Data MongoDB 4.5 has no {@code bulkWrite}. */
class BulkWriteTest extends ApplicationContract {

    @Test
    void bulkWriteFillsItsInserts() {
        Bulk bulk = Bulk.create(
                builder -> builder.inCollection(Purchase.class, each -> each.insert(Purchase.of(null, null))));

        template.bulkWrite(bulk, BulkWriteOptions.ordered());
        reactive.bulkWrite(bulk, BulkWriteOptions.ordered()).block();

        assertThat(template.findAll(Purchase.class)).hasSize(2).allSatisfy(ApplicationContract::assertFilled);
    }
}
