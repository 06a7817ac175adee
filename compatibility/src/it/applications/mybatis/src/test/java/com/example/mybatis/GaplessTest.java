package com.example.mybatis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerators;
import dev.idstarter.entity.GeneratedSequence;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSessionFactory;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.SqlSessionTemplate;
import org.mybatis.spring.boot.test.autoconfigure.MybatisTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

@MybatisTest
@Transactional(propagation = Propagation.NOT_SUPPORTED)
class GaplessTest {

    private static final AtomicLong KEYS = new AtomicLong();

    static class Bill {
        long id = KEYS.incrementAndGet();

        @GeneratedSequence(
                value = "invoice",
                scope = {"tenant", "branch"},
                date = "issuedOn")
        String billNo;

        String tenant;
        String branch = "MUM";
        LocalDate issuedOn = LocalDate.of(2025, 3, 31);
    }

    record Draft(
            long id,

            @GeneratedSequence(
                    value = "invoice",
                    scope = {"tenant", "branch"},
                    date = "issuedOn",
                    deferred = true)
            String billNo,

            String tenant,
            String branch,
            LocalDate issuedOn) {}

    @Mapper
    interface Drafts {
        @Insert(Bills.INTO + "values (#{id}, #{billNo}, #{tenant})")
        void insert(Draft draft);

        @Update("update bill set bill_no = #{billNo} where id = #{id} and bill_no is null")
        void update(Draft draft);

        @Update("update bill set bill_no = #{number} where id = #{id}")
        void setNumber(long id, String number);
    }

    @Mapper
    interface Bills {
        String INTO = "insert into bill (id, bill_no, tenant) ";

        @Insert(INTO + "values (#{id}, #{billNo}, #{tenant})")
        void insert(Bill bill);

        @Insert("<script>" + INTO + "values <foreach collection='list' item='b' separator=','>"
                + "(#{b.id}, #{b.billNo}, #{b.tenant})</foreach></script>")
        void insertAll(List<Bill> bills);

        @Select("select bill_no from final table (" + INTO + "values (#{id}, #{billNo}, #{tenant}))")
        String insertReturning(Bill bill);

        @Insert(INTO + "select #{id}, #{billNo}, #{tenant} where 1 = 0")
        void insertNoRow(Bill bill);

        @Insert("insert into bill (id) values (#{id})")
        void insertWithoutNumber(Bill bill);

        @Select("select id, bill_no as billNo, tenant from bill where id = #{id}")
        Bill find(long id);

        @Select("select bill_no from bill where tenant = #{tenant} order by bill_no")
        List<String> numbers(String tenant);
    }

    private final String tenant = UUID.randomUUID().toString();

    @Autowired
    Bills bills;

    @Autowired
    TransactionTemplate transactions;

    @Autowired
    SqlSessionFactory sessions;

    private Bill bill() {
        Bill bill = new Bill();
        bill.tenant = tenant;
        return bill;
    }

    private Bills batched() {
        return new SqlSessionTemplate(sessions, ExecutorType.BATCH).getMapper(Bills.class);
    }

    private void commit(Runnable work) {
        transactions.executeWithoutResult(status -> work.run());
    }

    private void assertCommitted(String... numbers) {
        assertThat(transactions.<List<String>>execute(status -> bills.numbers(tenant)))
                .map(number -> number.replace("2025/MUM/", ""))
                .containsExactly(numbers);
    }

    private void assertRefused(Runnable work) {
        assertThatThrownBy(() -> commit(work)).hasMessageContainingAll("Bill.billNo took", "no row was inserted");
    }

    @Test
    void everyKindOfInsertCommits() {
        commit(() -> bills.insertAll(List.of(bill(), bill())));
        commit(() -> bills.insertReturning(bill()));
        commit(() -> {
            batched().insert(bill());
            assertThat(batched().numbers(tenant)).hasSize(4);
            batched().insert(bill());
        });
        assertCommitted("1", "2", "3", "4", "5");
    }

    @Test
    void numberWithoutARowStopsTheCommit() {
        Bill first = bill();
        commit(() -> bills.insert(first));
        Bill clash = bill();
        clash.id = first.id;

        assertRefused(() -> assertThatThrownBy(() -> bills.insert(clash)).isInstanceOf(DuplicateKeyException.class));
        assertRefused(() -> {
            batched().insert(clash);
            assertThatThrownBy(() -> batched().numbers(tenant)).isInstanceOf(DuplicateKeyException.class);
        });
        assertRefused(() -> bills.insertNoRow(bill()));
        assertRefused(() -> batched().insertNoRow(bill()));
        assertRefused(() -> bills.insertWithoutNumber(bill()));

        commit(() -> {
            assertThatThrownBy(() -> bills.insert(clash)).isInstanceOf(DuplicateKeyException.class);
            clash.id = KEYS.incrementAndGet();
            bills.insert(clash);
        });
        assertCommitted("1", "2");
    }

    @Test
    void rollbackToASavepointCannotLeaveItsNumberInABatch() {
        assertThatThrownBy(() -> transactions.executeWithoutResult(status -> {
                    Object savepoint = status.createSavepoint();
                    batched().insert(bill());
                    status.rollbackToSavepoint(savepoint);
                }))
                .hasMessageContaining("still in a batch");

        transactions.executeWithoutResult(status -> {
            Object savepoint = status.createSavepoint();
            batched().insert(bill());
            assertThat(batched().numbers(tenant)).hasSize(1);
            status.rollbackToSavepoint(savepoint);
            batched().insert(bill());
        });
        assertCommitted("1");
    }

    @Test
    void rollbackToASavepointTakesOutOnlyTheLaterNumbers() {
        Bill early = bill();
        Bill late = bill();
        transactions.executeWithoutResult(status -> {
            Object beforeAny = status.createSavepoint();
            bills.insert(early);
            Bill loaded = bills.find(early.id);
            assertThat(loaded.billNo).isEqualTo("2025/MUM/1");
            status.rollbackToSavepoint(beforeAny);
            assertThat(List.of(early, loaded)).allMatch(bill -> bill.billNo == null);

            bills.insert(early);
            Object between = status.createSavepoint();
            bills.insert(late);
            status.rollbackToSavepoint(between);
            bills.insert(bill());
            bills.insert(late);
        });
        assertThat(List.of(early.billNo, late.billNo)).containsExactly("2025/MUM/1", "2025/MUM/3");
        assertCommitted("1", "2", "3");
    }

    private Draft storedDraft(Drafts drafts) {
        Draft draft = new Draft(KEYS.incrementAndGet(), null, tenant, "MUM", LocalDate.of(2025, 3, 31));
        commit(() -> drafts.insert(draft));
        assertThat(bills.find(draft.id()).billNo).isNull();
        return draft;
    }

    @Test
    void assignedNumberCommitsOnlyIfAnUpdateStoresIt(@Autowired Drafts drafts, @Autowired IdGenerators ids) {
        Draft first = storedDraft(drafts);
        Draft second = storedDraft(drafts);

        commit(() -> drafts.update(ids.assign(first)));
        assertThatThrownBy(() -> commit(() -> drafts.update(ids.assign(first))))
                .hasMessageContaining("no row was saved");
        assertThatThrownBy(() -> commit(() -> ids.assign(second))).hasMessageContaining("no row was saved");
        commit(() -> drafts.setNumber(second.id(), ids.assign(second).billNo()));

        assertCommitted("1", "2");
    }

    @Test
    void recordWhoseAssignedNumberWasRolledBackMustBeAssignedAgain(
            @Autowired Drafts drafts, @Autowired IdGenerators ids) {
        Draft draft = storedDraft(drafts);
        Draft lost = transactions.execute(status -> {
            status.setRollbackOnly();
            return ids.assign(draft);
        });
        commit(() -> bills.insert(bill()));

        assertThatThrownBy(() -> commit(() -> drafts.update(lost))).hasStackTraceContaining("assign again");
        commit(() -> drafts.update(ids.assign(lost)));

        assertCommitted("1", "2");
    }
}
