package com.example.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.jpa.Invoices.CreditNote;
import com.example.jpa.Invoices.Invoice;
import com.example.jpa.Invoices.Issued;
import com.example.jpa.Invoices.Tenant;
import com.example.jpa.Invoices.Voucher;
import jakarta.validation.ConstraintViolationException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.hibernate.FlushMode;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.StatelessSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.TransactionTemplate;

class GaplessTest extends JpaTest {

    private UUID tenant;

    @BeforeEach
    void addTenant() {
        Tenant row = new Tenant();
        row.branch = "MUM";
        run(() -> em.persist(row));
        tenant = row.id;
    }

    private <T extends Issued> T ofTenant(T document) {
        document.tenant = em.getReference(Tenant.class, tenant);
        return document;
    }

    private Invoice persistInvoice() {
        Invoice invoice = ofTenant(new Invoice());
        em.persist(invoice);
        return invoice;
    }

    private <T> T rollBack(Supplier<T> work) {
        return transactions.execute(status -> {
            status.setRollbackOnly();
            return work.get();
        });
    }

    private void assertCommitted(int count) {
        List<Issued> rows = new ArrayList<>();
        for (String entity : List.of("Invoice", "CreditNote")) {
            run(() -> rows.addAll(em.createQuery("from " + entity + " where tenant.id = ?1", Issued.class)
                    .setParameter(1, tenant)
                    .getResultList()));
        }
        rows.sort(Comparator.comparing(row -> row.voucherNo));
        assertThat(rows.stream().map(row -> row.invoiceNo + " " + row.voucherNo).toList())
                .isEqualTo(IntStream.rangeClosed(1, count)
                        .mapToObj(n -> "2025/MUM/" + n + " " + n)
                        .toList());
    }

    @Test
    void eightThreadsThatPersistMergeCascadeAndSwallowValidationErrorsCommitOneToN() {
        assertThat(transactions.getTransactionManager()).isInstanceOf(JpaTransactionManager.class);
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            List<CompletableFuture<Void>> saves = IntStream.range(0, 120)
                    .mapToObj(n -> CompletableFuture.runAsync(() -> saveOne(n % 6, n % 5 != 0), threads))
                    .toList();
            saves.forEach(CompletableFuture::join);
        } finally {
            threads.shutdown();
        }
        assertCommitted(96);
    }

    private void saveOne(int way, boolean valid) {
        Runnable save = () -> transactions.executeWithoutResult(status -> {
            Issued document = ofTenant(way < 2 ? new CreditNote() : new Invoice());
            document.amount = valid ? 1 : -1;
            try {
                switch (way) {
                    case 0, 2 -> em.persist(document);
                    case 1, 3 -> em.merge(document);
                    case 4 -> ((Tenant) Hibernate.unproxy(document.tenant)).invoices.add((Invoice) document);
                    default -> {
                        Tenant detached = new Tenant();
                        detached.id = tenant;
                        detached.branch = "MUM";
                        detached.invoices.add((Invoice) document);
                        document.tenant = detached;
                        em.merge(detached);
                    }
                }
                if (!valid) {
                    em.flush();
                }
            } catch (ConstraintViolationException e) {
                assertThat(valid).isFalse();
            }
        });
        if (valid) {
            save.run();
        } else {
            assertThatThrownBy(save::run).isInstanceOf(UnexpectedRollbackException.class);
        }
    }

    @Test
    void entitiesThatAreSavedAgainAfterARollbackGetNewNumbers() {
        Invoice persisted = rollBack(this::persistInvoice);
        Invoice merged = rollBack(() -> em.merge(ofTenant(new Invoice())));
        assertThat(List.of(persisted, merged)).allMatch(each -> each.invoiceNo == null && each.voucherNo == 0);

        run(this::persistInvoice);
        run(() -> save(ofTenant(persisted)));
        run(() -> save(ofTenant(merged)));
        assertCommitted(3);
    }

    @Test
    void entityThatFailedValidationAtTheCommitGetsANewNumberOnceItIsMended() {
        Invoice invoice = new Invoice();
        invoice.amount = 0;
        assertThatThrownBy(() -> run(() -> em.persist(ofTenant(invoice))))
                .hasRootCauseInstanceOf(ConstraintViolationException.class);

        run(this::persistInvoice);
        invoice.amount = 1;
        run(() -> save(ofTenant(invoice)));
        assertCommitted(2);
    }

    @Test
    void entityThatWasLoadedBeforeTheRollbackGetsANewNumberToo() {
        Invoice loaded = rollBack(() -> {
            Long id = persistInvoice().id;
            em.flush();
            em.clear();
            return em.find(Invoice.class, id);
        });

        run(this::persistInvoice);
        run(() -> save(ofTenant(loaded)));
        assertCommitted(2);
    }

    @Test
    void keyIsTakenOutByARollbackToo() {
        Voucher voucher = new Voucher();
        voucher.tenant = tenant;
        assertThat(rollBack(() -> save(voucher).id)).isEqualTo(1);
        assertThat(voucher.id).isNull();

        run(this::persistInvoice);
        assertThat(commit(() -> em.merge(voucher)).id).isEqualTo(2);
    }

    @Test
    void rollbackOfAnOuterTransactionLeavesTheNumberOfAnInnerOne() {
        TransactionTemplate inner = new TransactionTemplate(transactions.getTransactionManager());
        inner.setPropagationBehavior(TransactionTemplate.PROPAGATION_REQUIRES_NEW);
        List<Invoice> both = rollBack(() -> {
            Invoice outer = persistInvoice();
            addTenant(); // on another thread, so it commits
            return List.of(outer, inner.execute(status -> persistInvoice()));
        });
        assertThat(both).extracting(invoice -> invoice.invoiceNo).containsExactly(null, "2025/MUM/1");
        assertCommitted(1);
    }

    @Test
    void transactionThatLosesANumberedEntityDoesNotCommit() {
        List<Consumer<Invoice>> losses = List.of(
                invoice -> em.clear(),
                invoice -> invoice.invoiceNo = "overwritten",
                invoice -> em.unwrap(Session.class).setHibernateFlushMode(FlushMode.MANUAL));
        for (Consumer<Invoice> loss : losses) {
            assertThatThrownBy(() -> run(() -> loss.accept(persistInvoice())))
                    .rootCause()
                    .hasMessageContainingAll("Invoice.invoiceNo took '2025/MUM/1'", "no row was inserted");
        }
        run(this::persistInvoice);
        assertCommitted(1);
    }

    @Test
    void statelessSessionIsServedOnlyOnTheTransactionsConnection() {
        SessionFactory factory = em.getEntityManagerFactory().unwrap(SessionFactory.class);
        run(() -> {
            try (StatelessSession apart = factory.openStatelessSession()) {
                assertThatThrownBy(() -> apart.insert(ofTenant(new Invoice())))
                        .hasMessageContainingAll("Invoice.invoiceNo", "outside the transaction");
            }
            em.unwrap(Session.class).doWork(connection -> {
                try (StatelessSession joined = factory.openStatelessSession(connection)) {
                    joined.insert(ofTenant(new Invoice()));
                }
            });
        });
        assertCommitted(1);
    }
}
