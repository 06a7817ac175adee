package com.example.datajdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerators;
import dev.idstarter.entity.GeneratedSequence;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.jdbc.core.mapping.AggregateReference;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Gapless numbers in records, which a rollback can't change. */
@Transactional(propagation = Propagation.NOT_SUPPORTED)
abstract class GaplessContract {

    record Tenant(@Id String id) {}

    record Bill(
            @Id Long id,

            @GeneratedSequence(
                    value = "invoice",
                    scope = {"tenant.id", "branch"},
                    date = "issuedOn")
            String billNo,

            AggregateReference<Tenant, String> tenant,
            String branch,
            LocalDate issuedOn,
            List<Voucher> vouchers) {

        Bill with(List<Voucher> children) {
            return new Bill(id, billNo, tenant, branch, issuedOn, children);
        }
    }

    record Voucher(
            @GeneratedSequence(value = "voucher", scope = "tenant")
            Long voucherNo,

            String tenant) {}

    private final String tenant = UUID.randomUUID().toString();

    @Autowired
    JdbcAggregateTemplate template;

    @Autowired
    TransactionTemplate transactions;

    private Bill bill(String branch, Voucher... vouchers) {
        return new Bill(
                null, null, AggregateReference.to(tenant), branch, LocalDate.of(2025, 3, 31), List.of(vouchers));
    }

    private Bill commit(Bill bill) {
        return transactions.execute(status -> template.save(bill));
    }

    private Bill rollBack(Supplier<Bill> work) {
        return transactions.execute(status -> {
            status.setRollbackOnly();
            return work.get();
        });
    }

    @Test
    void recordFromARollbackGetsANewNumberAndTheRightfulHolderKeepsIt() {
        Bill lost = rollBack(() -> template.save(bill("MUM", new Voucher(null, tenant))));
        Bill other = commit(bill("MUM"));
        assertThat(other.billNo()).isEqualTo(lost.billNo()).isEqualTo("2025/MUM/1");

        Bill retried = transactions.execute(status -> template.insert(lost));
        assertThat(retried.billNo()).isEqualTo("2025/MUM/2");
        assertThat(commit(template.findById(other.id(), Bill.class)).billNo()).isEqualTo("2025/MUM/1");
    }

    @Test
    void childFromARolledBackUpdateGetsANewNumberAndItsStoredSiblingKeepsItsOwn() {
        Voucher blank = new Voucher(null, tenant);
        Bill stored = commit(bill("MUM", blank));
        Bill lost = rollBack(() -> {
            template.save(stored.with(List.of(stored.vouchers().get(0), blank)));
            return template.findById(stored.id(), Bill.class);
        });
        commit(bill("MUM", blank));

        assertThat(lost.vouchers()).extracting(Voucher::voucherNo).containsExactly(1L, 2L);
        assertThat(commit(lost).vouchers()).extracting(Voucher::voucherNo).containsExactly(1L, 3L);
    }

    @Test
    void failedInsertThatTheCallerSwallowsStopsTheCommit() {
        assertThatThrownBy(() -> transactions.executeWithoutResult(
                        status -> assertThatThrownBy(() -> template.save(bill("too long")))
                                .hasStackTraceContaining("Value too long")))
                .hasMessageContainingAll("Bill.billNo took '2025/too long/1'", "no row was inserted");
    }

    @Table("BILL")
    record Draft(
            @Id Long id,

            @GeneratedSequence(value = "voucher", scope = "tenant", deferred = true)
            String billNo,

            String tenant) {}

    @Test
    void draftIsNumberedOnRequestAndOnlyIfItIsSaved(@Autowired IdGenerators ids) {
        Draft draft = transactions.execute(status -> template.save(new Draft(null, null, tenant)));
        assertThat(draft.billNo()).isNull();

        assertThatThrownBy(() -> transactions.execute(status -> ids.assign(draft)))
                .hasMessageContaining("no row was saved");
        transactions.execute(status -> template.save(ids.assign(draft)));

        assertThat(template.findById(draft.id(), Draft.class).billNo()).isEqualTo("1");
    }

    @Test
    void draftWhoseNumberWasRolledBackIsNotStoredWithIt(@Autowired IdGenerators ids) {
        Draft draft = transactions.execute(status -> template.save(new Draft(null, null, tenant)));
        Draft lost = transactions.execute(status -> {
            status.setRollbackOnly();
            return template.save(ids.assign(draft));
        });
        commit(bill("MUM", new Voucher(null, tenant)));

        transactions.execute(status -> template.save(lost));

        assertThat(template.findById(draft.id(), Draft.class).billNo()).isEqualTo("2");
    }
}
