package com.example.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.mongodb.Documents.Audited;
import com.example.mongodb.Documents.Customer;
import com.example.mongodb.Documents.Delivery;
import com.example.mongodb.Documents.Invoice;
import com.example.mongodb.Documents.Line;
import com.example.mongodb.Documents.Parcel;
import com.example.mongodb.Documents.Purchase;
import com.example.mongodb.Documents.Ticket;
import dev.idstarter.IdGenerationException;
import dev.idstarter.entity.GeneratedSequence;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.data.mongodb.core.query.Query;

/** What the blocking and the reactive API both promise. */
abstract class DocumentsContract extends ApplicationContract {

    abstract <T> T insert(T entity);

    abstract <T> T save(T entity);

    /** Each way to store one new entity, giving what it returns. */
    abstract List<Function<Purchase, Purchase>> singleInserts();

    /** Each way to store several. */
    abstract List<Function<List<Purchase>, List<Purchase>>> batchInserts();

    abstract void insertInBulk(Purchase purchase);

    abstract List<Function<Purchase, Object>> replacements();

    abstract void insertInASession(Customer customer);

    private void assertTakesNoOrderNumber(Runnable action) {
        long before = generators.get("order").nextLong();
        action.run();
        assertThat(generators.get("order").nextLong()).isEqualTo(before + 1);
    }

    @Test
    void everyInsertReturnsAndStoresAFilledCopy() {
        Purchase blank = Purchase.of(null, null, new Line(null), new Line(null));

        List<Purchase> saved =
                singleInserts().stream().map(way -> way.apply(blank)).toList();

        assertThat(saved).allSatisfy(ApplicationContract::assertFilled);
        assertThat(saved).extracting(Purchase::orderNo).doesNotHaveDuplicates();
        assertThat(template.findAll(Purchase.class)).containsExactlyInAnyOrderElementsOf(saved);
    }

    @Test
    void aBatchIsNumberedAndReturnedInItsOrder() {
        List<Purchase> batch = IntStream.range(0, 300)
                .mapToObj(i -> new Purchase(null, null, "item " + i, List.of()))
                .toList();
        for (Function<List<Purchase>, List<Purchase>> way : batchInserts()) {
            List<Purchase> saved = way.apply(batch);

            assertThat(saved).allSatisfy(ApplicationContract::assertFilled);
            assertThat(saved.stream().map(Purchase::item).toList())
                    .isEqualTo(batch.stream().map(Purchase::item).toList());
            assertThat(saved.stream().map(Purchase::id).toList()).isSorted().doesNotHaveDuplicates();
            assertThat(template.findAllAndRemove(new Query(), Purchase.class))
                    .containsExactlyInAnyOrderElementsOf(saved);
        }
    }

    @Test
    void aBulkInsertIsFilledUnlessItHasAKeyAndSoMayBeAReplacement() {
        insertInBulk(Purchase.of(null, null, new Line(null)));
        assertThatThrownBy(() -> insertInBulk(Purchase.of(-1L, null))).hasMessageContaining("Purchase.orderNo");

        assertThat(template.findAll(Purchase.class)).singleElement().satisfies(ApplicationContract::assertFilled);
    }

    @Test
    void aMutableClassIsFilledInPlaceBesideMongosOwnKey() {
        Customer customer = new Customer();

        assertThat(save(customer)).isSameAs(customer);

        assertThat(template.findById(customer.id, Customer.class).customerNo)
                .startsWith("NO")
                .isEqualTo(customer.customerNo);
    }

    @Test
    void anInsertKeepsAPresetKeyAndFillsTheRest() {
        Purchase saved = insert(Purchase.of(-7L, null));

        assertThat(saved.orderNo()).startsWith("NO");
        assertThat(template.findById(-7L, Purchase.class)).isEqualTo(saved);
    }

    @Test
    void aZeroKeyCountsAsUnset() {
        assertFilled(save(Purchase.of(0L, null)));
    }

    @Test
    void anUpdateKeepsTheValuesAndFillsANewNestedDocument() {
        Purchase stored = save(Purchase.of(null, null, new Line(null)));

        assertTakesNoOrderNumber(() ->
                save(Purchase.of(stored.id(), stored.orderNo(), stored.lines().get(0), new Line(null))));

        assertThat(template.findAll(Purchase.class)).singleElement().satisfies(found -> {
            assertFilled(found);
            assertThat(found.orderNo()).isEqualTo(stored.orderNo());
            assertThat(found.lines()).hasSize(2).startsWith(stored.lines().get(0));
        });
    }

    @Test
    void aSaveOrReplacementThatCouldOverwriteANumberIsRefused() {
        Purchase stored = save(Purchase.of(null, null));

        assertThatThrownBy(() -> save(Purchase.of(stored.id(), null)))
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContainingAll("Purchase.orderNo", "'order'", "insert(entity)");
        for (Function<Purchase, Object> way : replacements()) {
            assertThatThrownBy(() -> way.apply(Purchase.of(null, null))).isInstanceOf(IdGenerationException.class);
            assertThatThrownBy(() -> way.apply(Purchase.of(stored.id(), "own", new Line(null))))
                    .hasMessageContainingAll("Line.lineNo", "MongoTemplate.");
            way.apply(stored);
        }
        assertThat(template.findAll(Purchase.class)).containsExactly(stored);
    }

    @Test
    void aVersionTellsANewDocumentFromAStoredOne() {
        Invoice invoice = save(new Invoice());
        assertThat(template.findById("own", Invoice.class).invoiceNo).startsWith("NO");

        invoice.invoiceNo = null;
        assertTakesNoOrderNumber(() -> save(invoice));

        assertThat(template.findById("own", Invoice.class))
                .extracting("version", "invoiceNo")
                .containsExactly(1L, null);
    }

    @Test
    void aPersistableThatSaysItIsNewIsFilled() {
        assertThat(save(new Ticket("own", null)).ticketNo()).startsWith("NO");
    }

    @Test
    void unwrappedValuesCountAsTheDocumentsOwnAndMapValuesAsNested() {
        Delivery saved = save(new Delivery(null, new Parcel(null), Map.of("first", new Line(null))));

        assertThat(saved.parcel().parcelNo()).startsWith("NO");
        assertThat(saved.lines().get("first").lineNo()).isPositive();
        assertThatThrownBy(() -> save(new Delivery(saved.id(), new Parcel(null), Map.of())))
                .hasMessageContaining("Parcel.parcelNo");
        assertThat(template.findAll(Delivery.class)).containsExactly(saved);
    }

    @Test
    void theTargetOfAReferenceIsNotFilled() {
        Invoice invoice = new Invoice();
        invoice.customer = new Customer();
        invoice.customer.id = "elsewhere";

        assertThat(save(invoice).customer.customerNo).isNull();
    }

    @Test
    void auditingTakesAnEntityWithAnAnnotatedKeyForNew() {
        assertThat(insert(new Audited(null, null))).hasNoNullFieldsOrProperties();
    }

    @Test
    void aClassThatStartUpCouldNotSeeIsRefusedAtItsFirstWrite() {
        record Stray(
                String id, @GeneratedSequence("nowhere") String number) {}

        assertThatThrownBy(() -> insert(new Stray(null, null))).hasMessageContainingAll("Stray.number", "'nowhere'");
    }

    /** The manual lists this among the inserts that the starter can't see. */
    @Test
    void anExplicitSessionRunsNoCallbacks() {
        insertInASession(new Customer());

        assertThat(template.findAll(Customer.class))
                .singleElement()
                .extracting("customerNo")
                .isNull();
    }

    record Draft(
            String id,

            @GeneratedSequence(value = "order", deferred = true)
            String orderNo) {}

    @Test
    void aDraftIsNumberedOnRequest() {
        Draft draft = save(insert(new Draft(null, null)));
        assertThat(template.findById(draft.id(), Draft.class).orderNo()).isNull();

        Draft issued = save(generators.assign(draft));

        assertThat(issued.orderNo()).startsWith("NO");
        assertThat(template.findById(draft.id(), Draft.class)).isEqualTo(issued);
    }
}
