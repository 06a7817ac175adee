package com.example.datajdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.datajdbc.Purchase.Line;
import com.example.datajdbc.Purchase.Parcel;
import dev.idstarter.IdGenerators;
import dev.idstarter.entity.GeneratedSequence;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.transaction.annotation.Transactional;

/** The Spring Data JDBC binding, tested inside {@code @DataJdbcTest}. */
@Transactional
abstract class SliceContract {

    abstract static class Keyed {
        @Id
        @GeneratedSequence("key")
        long id;
    }

    static class Payment extends Keyed {}

    static class Invoice extends Keyed {
        @GeneratedSequence("order")
        String orderNo;

        @Version
        Long version;

        Payment payment;
    }

    record Counted(@Id Long id, @GeneratedSequence("order") String orderNo) {}

    record Small(@Id @GeneratedSequence("edge") Integer id) {}

    @Autowired
    Purchases purchases;

    @Autowired
    JdbcAggregateTemplate template;

    @Autowired
    IdGenerators generators;

    private long lastKey;
    private long lastOrder;

    @BeforeEach
    void noteTheCounters() {
        lastKey = generators.get("key").nextLong();
        lastOrder = generators.get("order").nextLong();
    }

    private String order(int n) {
        return "NO" + (lastOrder + n);
    }

    private void assertUsed(int keys, int orderNumbers) {
        assertThat(generators.get("key").nextLong()).isEqualTo(lastKey + keys + 1);
        assertThat(generators.get("order").nextLong()).isEqualTo(lastOrder + orderNumbers + 1);
    }

    @Test
    void recordComesBackFilledWithItsChildrenAndEmbeddedValues() {
        Purchase saved =
                purchases.save(new Purchase(null, "", "tea", new Parcel(null), List.of(new Line(null), new Line(0L))));
        assertThat(saved)
                .isEqualTo(new Purchase(
                        lastKey + 1,
                        order(1),
                        "tea",
                        new Parcel(order(2)),
                        List.of(new Line(lastKey + 2), new Line(lastKey + 3))));
        assertThat(purchases.findAll()).containsExactly(saved);
        assertUsed(3, 2);
    }

    @Test
    void saveAllFillsEachEntity() {
        List<Purchase> saved = purchases.saveAll(List.of(Purchase.of(null, null), Purchase.of(null, null)));
        assertThat(saved).containsExactly(Purchase.of(lastKey + 1, order(1)), Purchase.of(lastKey + 2, order(2)));
        assertThat(purchases.findAll()).isEqualTo(saved);
    }

    @Test
    void classWithAVersionAndAnInheritedKeyIsFilledInPlace() {
        Invoice invoice = new Invoice();
        invoice.payment = new Payment();
        template.save(invoice);
        assertThat(List.of(invoice.id, invoice.orderNo, invoice.payment.id))
                .containsExactly(lastKey + 1, order(1), lastKey + 2);
        assertThat(template.findById(invoice.id, Invoice.class))
                .usingRecursiveComparison()
                .isEqualTo(invoice);
    }

    @Test
    void columnIsFilledBesideAKeyFromTheDatabase() {
        Counted saved = template.save(new Counted(null, null));
        assertThat(saved.orderNo()).isEqualTo(order(1));
        assertThat(template.findById(saved.id(), Counted.class)).isEqualTo(saved);
    }

    @Test
    void presetValuesAreKeptAndTheRestIsFilled() {
        template.insert(Purchase.of(7L, "imported", new Line(8L)));
        template.insert(Purchase.of(9L, null));
        assertThat(purchases.findAll())
                .containsExactly(Purchase.of(7L, "imported", new Line(8L)), Purchase.of(9L, order(1)));
        assertUsed(0, 1);
    }

    @Test
    void updateTakesAnIdOnlyForANewChild() {
        template.insert(Purchase.of(7L, "imported", new Line(8L)));
        purchases.save(new Purchase(7L, null, "tea", new Parcel(null), List.of(new Line(8L), new Line(null))));
        assertThat(purchases.findAll()).containsExactly(Purchase.of(7L, null, new Line(8L), new Line(lastKey + 1)));
        assertUsed(1, 0);
    }

    @Test
    void boxedZeroKeyIsFilledByInsertAndRefusedBySaveWhichWouldUpdateNothing() {
        assertThatThrownBy(() -> purchases.save(Purchase.of(0L, null))).hasMessageContaining("Purchase.id is zero");
        template.insert(Purchase.of(0L, null));
        assertThat(purchases.findAll()).containsExactly(Purchase.of(lastKey + 1, order(1)));
    }

    @Test
    void integerKeyThatOverflowsIsAnErrorThatNamesTheField() {
        template.save(new Small(null));
        assertThatThrownBy(() -> template.save(new Small(null))).hasMessageContaining("Small.id");
        assertThat(template.findAll(Small.class)).containsExactly(new Small(Integer.MAX_VALUE));
    }
}
