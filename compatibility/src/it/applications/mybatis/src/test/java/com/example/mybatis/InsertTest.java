package com.example.mybatis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.mybatis.Purchases.Basket;
import com.example.mybatis.Purchases.Purchase;
import com.example.mybatis.Purchases.Receipt;
import com.example.mybatis.Purchases.Small;
import dev.idstarter.IdGenerators;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.boot.test.autoconfigure.MybatisTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.util.ClassUtils;

@MybatisTest
class InsertTest {

    private final Purchase a = new Purchase();
    private final Purchase b = new Purchase();
    private final Purchase c = new Purchase();

    @Autowired
    Purchases purchases;

    @Autowired
    IdGenerators generators;

    private long lastKey;
    private long lastOrder;

    @BeforeEach
    void noteTheCounters() {
        lastKey = generators.get("key").nextLong();
        lastOrder = generators.get("order").nextLong();
    }

    private Receipt[] next(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(n -> new Receipt(lastKey + n, "NO" + (lastOrder + n)))
                .toArray(Receipt[]::new);
    }

    private void assertUsed(int count) {
        assertThat(generators.get("key").nextLong()).isEqualTo(lastKey + count + 1);
        assertThat(generators.get("order").nextLong()).isEqualTo(lastOrder + count + 1);
    }

    private void assertFilledAndStored(Purchase... rows) {
        assertThat(rows)
                .extracting(row -> new Receipt(row.id, row.getOrderNo()))
                .containsExactly(next(rows.length));
        assertThat(purchases.all()).containsExactly(next(rows.length));
        assertUsed(rows.length);
    }

    @Test
    void hibernateIsAbsent() {
        assertThat(ClassUtils.isPresent("org.hibernate.Session", null)).isFalse();
    }

    @Test
    void inheritedFieldAndGetterAreFilledBeforeDynamicSqlIsBuilt() {
        purchases.insert(a);
        assertFilledAndStored(a);
    }

    @Test
    void namedParametersAndMapsAreFilled() {
        purchases.insertNamed(a, "note");
        purchases.insertFromMap(Map.of("row", b));
        assertFilledAndStored(a, b);
    }

    @Test
    void listsAndArraysAreFilledInOrder() {
        purchases.insertList(List.of(a, b));
        purchases.insertArray(new Purchase[] {c});
        assertFilledAndStored(a, b, c);
    }

    @Test
    void listsOfListsAreFilled() {
        purchases.insertGroups(List.of(List.of(a, b), List.of(c)));
        assertFilledAndStored(a, b, c);
    }

    @Test
    void listInsideAParameterIsFilled() {
        purchases.insertBasket(new Basket(List.of(a, b)));
        assertFilledAndStored(a, b);
    }

    @Test
    void referenceToASingleObjectIsNotFollowed() {
        a.replaces = b;
        purchases.insert(a);
        assertFilledAndStored(a);
        assertThat(b.id).isNull();
    }

    @Test
    void recordsAreInsertedAsFilledCopies() {
        purchases.insertReceipt(new Receipt(null, null));
        purchases.insertReceipts(List.of(new Receipt(null, null), new Receipt(0L, "")));
        assertThat(purchases.all()).containsExactly(next(3));
        assertUsed(3);
    }

    @Test
    void batchExecutorFillsEachRow(@Autowired SqlSessionFactory sessions) {
        try (SqlSession session = sessions.openSession(ExecutorType.BATCH)) {
            List.of(a, b, c).forEach(session.getMapper(Purchases.class)::insert);
            session.flushStatements();
        }
        assertFilledAndStored(a, b, c);
    }

    @Test
    void zeroAndTheEmptyStringCountAsUnset() {
        a.id = 0L;
        a.setOrderNo("");
        purchases.insert(a);
        assertFilledAndStored(a);
    }

    @Test
    void presetValuesAreKeptAndUpdatesTakeNoId() {
        a.id = 7L;
        a.setOrderNo("imported");
        purchases.insert(a);
        assertThat(purchases.all()).containsExactly(new Receipt(7L, "imported"));
        a.setOrderNo(null);
        purchases.update(a);
        assertThat(purchases.all()).containsExactly(new Receipt(7L, null));
        assertUsed(0);
    }

    @Test
    void insertIsFilledUnderAnyKindOfStatement() {
        purchases.insertAsUpdate(a);
        assertThat(purchases.insertAsSelect(new Receipt(null, null))).isEqualTo(next(2)[1]);
        assertThat(purchases.insertAsCursor(b).iterator().next()).isEqualTo(next(3)[2]);
        assertThat(purchases.all()).containsExactly(next(3));
        assertUsed(3);
    }

    @Test
    void updateThatMayInsertIsRefusedUntilItsColumnsAreSet() {
        a.id = 7L;
        assertThatThrownBy(() -> purchases.merge(a))
                .rootCause()
                .hasMessageContainingAll("Purchase.orderNo", "'order'", "Purchases.merge");
        assertThat(purchases.all()).isEmpty();
        a.setOrderNo("own");
        purchases.merge(a);
        assertThat(purchases.all()).containsExactly(new Receipt(7L, "own"));
        assertUsed(0);
    }

    @Test
    void queryByExampleTakesNoId() {
        assertThat(purchases.countLike(a)).isZero();
        assertUsed(0);
    }

    @Test
    void finalFieldIsFilledInPlaceSinceAMapperReturnsNoCopy() {
        Purchases.Fixed fixed = new Purchases.Fixed(null);
        purchases.insertFixed(fixed);
        assertThat(fixed.id).isEqualTo(lastKey + 1);
    }

    @Test
    void intThatOverflowsIsAnErrorThatNamesTheField() {
        purchases.insertSmall(new Small());
        assertThatThrownBy(() -> purchases.insertSmall(new Small())).rootCause().hasMessageContaining("Small.id");
        assertThat(purchases.all()).containsExactly(new Receipt(2147483647L, null));
    }
}
