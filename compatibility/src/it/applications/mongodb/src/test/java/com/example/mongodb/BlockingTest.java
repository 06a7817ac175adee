package com.example.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.mongodb.Documents.Customer;
import com.example.mongodb.Documents.Invoice;
import com.example.mongodb.Documents.Purchase;
import com.example.mongodb.Documents.Purchases;
import com.mongodb.ClientSessionOptions;
import com.mongodb.session.ClientSession;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.data.mongodb.core.BulkOperations.BulkMode;
import org.springframework.data.mongodb.core.ReplaceOptions;
import org.springframework.data.mongodb.core.query.Query;

class BlockingTest extends DocumentsContract {

    @Autowired
    Purchases purchases;

    @Override
    <T> T insert(T entity) {
        return template.insert(entity);
    }

    @Override
    <T> T save(T entity) {
        return template.save(entity);
    }

    @Override
    List<Function<Purchase, Purchase>> singleInserts() {
        return List.of(
                purchases::save,
                purchases::insert,
                template::insert,
                template::save,
                template.insert(Purchase.class)::one);
    }

    @Override
    List<Function<List<Purchase>, List<Purchase>>> batchInserts() {
        return List.of(purchases::saveAll, batch -> List.copyOf(template.insertAll(batch)));
    }

    @Override
    void insertInBulk(Purchase purchase) {
        template.bulkOps(BulkMode.ORDERED, Purchase.class).insert(purchase).execute();
    }

    @Override
    List<Function<Purchase, Object>> replacements() {
        return List.of(
                purchase -> template.replace(
                        new Query(), purchase, ReplaceOptions.replaceOptions().upsert()),
                purchase -> template.findAndReplace(new Query(), purchase));
    }

    @Override
    void insertInASession(Customer customer) {
        template.withSession(ClientSessionOptions.builder().build())
                .execute(session -> session.insert(customer), ClientSession::close);
    }

    @Test
    void aBatchMayMixPresetKeysWithNewOnes() {
        List<Purchase> saved =
                purchases.insert(List.of(Purchase.of(-1L, null), Purchase.of(null, null), Purchase.of(-2L, "own")));

        assertThat(saved.get(0).orderNo()).startsWith("NO");
        assertFilled(saved.get(1));
        assertThat(purchases.findAll())
                .containsExactlyInAnyOrderElementsOf(saved)
                .contains(Purchase.of(-2L, "own"));
    }

    @Test
    void savingALazyReferenceKeepsItsTargetsNumber() {
        Invoice invoice = new Invoice();
        invoice.customer = template.save(new Customer());
        template.save(invoice);
        Customer lazy = template.findById("own", Invoice.class).customer;
        long before = generators.get("order").nextLong();

        template.save(lazy);

        assertThat(generators.get("order").nextLong()).isEqualTo(before + 1);
        assertThat(template.findAll(Customer.class))
                .extracting("customerNo")
                .containsExactly(invoice.customer.customerNo);
    }
}
