package com.example.datajdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.example.datajdbc.Purchase.Line;
import com.example.datajdbc.Purchase.Parcel;
import dev.idstarter.IdGenerators;
import dev.idstarter.entity.GeneratedSequence;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.relational.core.mapping.MappedCollection;
import org.springframework.data.relational.core.mapping.Table;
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

    /** As Lombok's {@code @Value} or a Kotlin data class compiles. */
    static final class Basket {
        @Id
        @GeneratedSequence("key")
        final Long id;

        @GeneratedSequence("order")
        final String orderNo;

        final Set<Fruit> fruits;

        Basket(Long id, String orderNo, Set<Fruit> fruits) {
            this.id = id;
            this.orderNo = orderNo;
            this.fruits = fruits;
        }
    }

    static final class Fruit {
        @Id
        @GeneratedSequence("key")
        final Long id;

        Fruit(Long id) {
            this.id = id;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Fruit fruit && Objects.equals(id, fruit.id);
        }

        @Override
        public int hashCode() {
            return Objects.hashCode(id);
        }
    }

    /** Neither of these has an annotated member. Spring Data sets the key of the first on a copy. */
    @Table("CRATE")
    static class FixedCrate {
        @Id
        final Long id;

        @MappedCollection(idColumn = "BASKET")
        final Set<Fruit> fruits;

        String label;

        FixedCrate(Long id, Set<Fruit> fruits) {
            this.id = id;
            this.fruits = fruits;
        }
    }

    static class Crate {
        @Id
        Long id;

        @MappedCollection(idColumn = "BASKET")
        final Set<Fruit> fruits = new HashSet<>(Set.of(new Fruit(null)));

        String label;
    }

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
    void immutableClassComesBackAsACopyEachTimeItIsSaved() {
        Basket value = new Basket(null, null, new HashSet<>(Set.of(new Fruit(null))));

        Basket first = template.save(value);
        Basket second = template.save(value);

        assertThat(List.of(first, second))
                .extracting(basket -> basket.id, basket -> basket.orderNo)
                .containsExactly(tuple(lastKey + 1, order(1)), tuple(lastKey + 3, order(2)));
        assertThat(first.fruits.contains(new Fruit(lastKey + 2))).isTrue();
        assertThat(template.findAll(Basket.class)).usingRecursiveComparison().isEqualTo(List.of(first, second));
        assertThat(value).usingRecursiveComparison().isEqualTo(new Basket(null, null, Set.of(new Fruit(null))));
    }

    @Test
    void holderOfImmutableChildrenIsCopiedOnlyIfItsKeyIsFinal() {
        FixedCrate fixed = new FixedCrate(null, Set.of(new Fruit(null)));
        assertThat(template.save(fixed).fruits).containsExactly(new Fruit(lastKey + 1));
        assertThat(fixed.fruits).containsExactly(new Fruit(null));

        Crate crate = new Crate();
        assertThat(template.save(crate)).isSameAs(crate);
        assertThat(crate.fruits).containsExactly(new Fruit(lastKey + 2));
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
