package com.example.plus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.baomidou.mybatisplus.annotation.FieldFill;
import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.annotation.TableField;
import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.annotation.TableName;
import com.baomidou.mybatisplus.core.handlers.MetaObjectHandler;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import com.baomidou.mybatisplus.extension.toolkit.Db;
import dev.idstarter.IdGenerators;
import dev.idstarter.entity.GeneratedSequence;
import java.time.LocalDate;
import java.util.List;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.reflection.MetaObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.test.context.transaction.TestTransaction;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.util.ClassUtils;

@SpringBootTest
@Transactional
class MybatisPlusTest {

    /** Left to itself, MyBatis-Plus would give this key a snowflake ID. */
    abstract static class Keyed {
        @TableId
        @GeneratedSequence("key")
        Long id;
    }

    static class Purchase extends Keyed {
        @GeneratedSequence("order")
        String orderNo;

        String item;
    }

    static class Counted {
        @TableId(type = IdType.AUTO)
        @GeneratedSequence("key")
        Long id;

        String item = "tea";
    }

    static class Bill extends Keyed {
        @GeneratedSequence(
                value = "invoice",
                scope = {"tenant", "branch"},
                date = "issuedOn")
        String billNo;

        String tenant = "acme";
        String branch = "MUM";
        LocalDate issuedOn = LocalDate.of(2025, 3, 31);
    }

    @TableName("bill")
    static class FilledBill extends Keyed {
        @GeneratedSequence(
                value = "invoice",
                scope = {"tenant", "branch"},
                date = "issuedOn")
        String billNo;

        @TableField(fill = FieldFill.INSERT)
        String tenant;

        String branch = "PUN";

        @TableField(fill = FieldFill.INSERT)
        LocalDate issuedOn;
    }

    /** Overwrites the date, and with another year at each call. */
    @TestConfiguration
    static class Filling implements MetaObjectHandler {
        private int year = 2000;

        @Override
        public void insertFill(MetaObject row) {
            strictInsertFill(row, "tenant", String.class, "filled");
            setFieldValByName("issuedOn", LocalDate.of(++year, 1, 1), row);
        }

        @Override
        public void updateFill(MetaObject row) {}
    }

    @TableName("purchase")
    static class Draft extends Keyed {
        @GeneratedSequence(value = "order", deferred = true)
        String orderNo;
    }

    @Mapper
    interface Drafts extends BaseMapper<Draft> {}

    @Mapper
    interface FilledBills extends BaseMapper<FilledBill> {}

    @Mapper
    interface Bills extends BaseMapper<Bill> {}

    @Mapper
    interface Purchases extends BaseMapper<Purchase> {}

    @Mapper
    interface Counteds extends BaseMapper<Counted> {}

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

    private void assertIsNext(int n, Purchase purchase) {
        assertThat(List.of(purchase, purchases.selectById(lastKey + n)))
                .extracting(row -> row.id, row -> row.orderNo)
                .containsOnly(tuple(lastKey + n, "NO" + (lastOrder + n)));
    }

    @Test
    void hibernateIsAbsent() {
        assertThat(ClassUtils.isPresent("org.hibernate.Session", null)).isFalse();
    }

    @Test
    void tableIdGetsOurId() {
        Purchase purchase = new Purchase();
        purchases.insert(purchase);
        assertIsNext(1, purchase);
    }

    @Test
    void autoIncrementTableIdGetsOurId(@Autowired Counteds counteds) {
        Counted counted = new Counted();
        counteds.insert(counted);
        assertThat(counted.id).isEqualTo(lastKey + 1);
        assertThat(counteds.selectList(null)).extracting(row -> row.id).containsExactly(lastKey + 1);
    }

    @Test
    void batchesAndInsertOrUpdateGetOurIds() {
        List<Purchase> rows = List.of(new Purchase(), new Purchase(), new Purchase(), new Purchase(), new Purchase());
        purchases.insert(rows.subList(0, 2));
        Db.saveBatch(rows.subList(2, 4));
        purchases.insertOrUpdate(rows.get(4));
        for (int i = 0; i < rows.size(); i++) {
            assertIsNext(i + 1, rows.get(i));
        }
    }

    @Test
    void gaplessNumbersAreTakenAnewAfterARollbackAndCommitInBatches(@Autowired Bills bills) {
        Bill retried = new Bill();
        bills.insert(retried);
        TestTransaction.end();

        TestTransaction.start();
        bills.insert(new Bill());
        bills.insert(List.of(retried, new Bill()));
        Db.saveBatch(List.of(new Bill()));
        TestTransaction.flagForCommit();
        TestTransaction.end();

        assertThat(bills.selectList(null))
                .extracting(row -> row.billNo)
                .containsExactlyInAnyOrder("2025/MUM/1", "2025/MUM/2", "2025/MUM/3", "2025/MUM/4");
    }

    @Test
    void presetValuesAreKeptAndUpdatesTakeNoId() {
        Purchase imported = new Purchase();
        imported.id = 7L;
        imported.orderNo = "imported";
        purchases.insert(imported);
        Purchase change = new Purchase();
        change.id = 7L;
        change.item = "tea";
        purchases.updateById(change);
        purchases.insertOrUpdate(change);

        assertThat(purchases.selectList(null))
                .extracting(row -> row.id, row -> row.orderNo, row -> row.item)
                .containsExactly(tuple(7L, "imported", "tea"));
        assertThat(generators.get("key").nextLong()).isEqualTo(lastKey + 1);
        assertThat(generators.get("order").nextLong()).isEqualTo(lastOrder + 1);
    }

    @Test
    void scopeAndDateThatAreFilledAutomaticallyAreThoseOfTheStoredRow(@Autowired FilledBills bills) {
        bills.insert(new FilledBill());
        bills.insert(List.of(new FilledBill(), new FilledBill()));

        assertThat(bills.selectBatchIds(List.of(lastKey + 1, lastKey + 2, lastKey + 3)))
                .hasSize(3)
                .allSatisfy(row -> {
                    assertThat(row.tenant).isEqualTo("filled");
                    assertThat(row.billNo).isEqualTo(row.issuedOn.getYear() + "/PUN/1");
                });
    }

    @Test
    void draftIsNumberedOnRequest(@Autowired Drafts drafts) {
        Draft draft = new Draft();
        drafts.insert(draft);
        assertThat(drafts.selectById(draft.id).orderNo).isNull();

        drafts.updateById(generators.assign(draft));

        assertThat(drafts.selectById(draft.id).orderNo).isEqualTo("NO" + (lastOrder + 1));
    }
}
