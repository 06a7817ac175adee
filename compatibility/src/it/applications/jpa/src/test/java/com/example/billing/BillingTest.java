package com.example.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerators;
import jakarta.persistence.EntityManager;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.PessimisticLockingFailureException;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.transaction.support.TransactionTemplate;

/** Drafts and retries in a service whose tenant Hibernate fills in. Each test is a tenant of its own. */
@SpringBootTest(
        properties =
                "spring.jpa.properties.hibernate.tenant_identifier_resolver=com.example.billing.BillingTest$Tenants")
class BillingTest {

    private static final LocalDate TODAY = LocalDate.of(2025, 3, 31);
    private static volatile String tenant = "start-up";

    public static class Tenants implements CurrentTenantIdentifierResolver<String> {
        @Override
        public String resolveCurrentTenantIdentifier() {
            return tenant;
        }

        @Override
        public boolean validateExistingCurrentSessions() {
            return false;
        }
    }

    @Autowired
    EntityManager em;

    @Autowired
    TransactionTemplate transactions;

    @Autowired
    IdGenerators ids;

    @Autowired
    Billing billing;

    @BeforeEach
    void nextTenant() {
        tenant = UUID.randomUUID().toString();
    }

    private static Invoice newDraft() {
        Invoice draft = new Invoice();
        draft.branch = "MUM";
        draft.issuedOn = TODAY;
        return draft;
    }

    private <T> T persist(T entity) {
        transactions.executeWithoutResult(status -> em.persist(entity));
        return entity;
    }

    private String storedNumber(Invoice invoice) {
        return em.find(Invoice.class, invoice.id).invoiceNo;
    }

    @Test
    void draftsAreNumberedInTheOrderInWhichTheyAreIssued() {
        Invoice persisted = persist(newDraft());
        Invoice merged = transactions.execute(status -> em.merge(newDraft()));
        assertThat(storedNumber(persisted)).isNull();
        assertThat(storedNumber(merged)).isNull();

        billing.issue(merged.id, TODAY);
        billing.issue(persisted.id, TODAY);

        assertThat(storedNumber(merged)).isEqualTo("2025/MUM/1");
        assertThat(storedNumber(persisted)).isEqualTo("2025/MUM/2");
    }

    @Test
    void twoClicksAtOnceTakeOneNumber() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            for (int n = 1; n <= 20; n++) {
                long id = persist(newDraft()).id;
                CyclicBarrier both = new CyclicBarrier(2);
                Callable<String> click = () -> transactions.execute(status -> {
                    em.find(Invoice.class, id); // as a controller does that checks who may issue it
                    assertThatCode(both::await).doesNotThrowAnyException();
                    return billing.issue(id, TODAY);
                });
                for (Future<String> answer : threads.invokeAll(List.of(click, click))) {
                    assertThat(answer.get()).isEqualTo("2025/MUM/" + n);
                }
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void rollbackTakesAnAssignedNumberOutAgain() {
        long id = persist(newDraft()).id;
        Invoice lost = transactions.execute(status -> {
            status.setRollbackOnly();
            Invoice invoice = ids.assign(em.find(Invoice.class, id));
            assertThat(invoice.invoiceNo).isEqualTo("2025/MUM/1");
            return invoice;
        });

        assertThat(lost.invoiceNo).isNull();
        assertThat(billing.issue(id, TODAY)).isEqualTo("2025/MUM/1");
    }

    @Test
    void proxiesDetachedAndNewEntitiesCanBeAssigned() {
        Invoice proxied = persist(newDraft());
        Invoice detached = persist(newDraft());
        Invoice fresh = newDraft();
        Invoice unflushed = newDraft();

        transactions.executeWithoutResult(status -> {
            ids.assign(em.getReference(Invoice.class, proxied.id));
            em.merge(ids.assign(detached));
            em.persist(ids.assign(ids.assign(fresh)));
            em.persist(unflushed);
            ids.assign(unflushed);
        });

        assertThat(List.of(proxied, detached, fresh, unflushed))
                .map(this::storedNumber)
                .containsExactly("2025/MUM/1", "2025/MUM/2", "2025/MUM/3", "2025/MUM/4");
    }

    @Test
    void assignedNumberThatIsNotSavedStopsTheCommit() {
        Invoice detached = persist(newDraft());

        assertThatThrownBy(() -> transactions.execute(status -> ids.assign(detached)))
                .hasStackTraceContaining("Save the entity that assign returns");

        assertThat(billing.issue(detached.id, TODAY)).isEqualTo("2025/MUM/1");
    }

    @Test
    void assignRefusesWhatHasNoAnnotatedField() {
        assertThatIllegalArgumentException().isThrownBy(() -> ids.assign(null)).withMessageContaining("given null");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ids.assign(List.of(newDraft())))
                .withMessageContaining("no @GeneratedSequence field");
    }

    @Test
    void tenantIdThatHibernateFillsIsTheScope() {
        assertThat(persist(new Receipt()).receiptNo).isEqualTo(1);
        assertThat(transactions.execute(status -> em.merge(new Receipt())).receiptNo)
                .isEqualTo(2);
        assertThat(ids.series("voucher").in(tenant).peek()).isEqualTo("3");

        nextTenant();
        assertThat(persist(new Receipt()).receiptNo).isEqualTo(1);
    }

    @Test
    void manyReceiptsInOneTransactionLeaveNoGap() {
        List<Receipt> receipts = Stream.generate(Receipt::new).limit(300).toList();

        transactions.executeWithoutResult(status -> {
            receipts.subList(0, 100).forEach(em::persist);
            em.flush();
            receipts.subList(100, 300).forEach(em::persist);
        });

        assertThat(receipts)
                .map(receipt -> receipt.receiptNo)
                .isEqualTo(LongStream.rangeClosed(1, 300).boxed().toList());
        assertThat(persist(new Receipt()).receiptNo).isEqualTo(301);
    }

    @Test
    void entityWithAGeneratedKeyIsSavedAgainAfterARollback() {
        SimpleJpaRepository<Receipt, Long> repository = new SimpleJpaRepository<>(Receipt.class, em);
        AtomicInteger attempts = new AtomicInteger();

        Receipt saved = saveWithRetries(new Receipt(), receipt -> {
            Receipt flushed = repository.saveAndFlush(receipt);
            if (attempts.incrementAndGet() < 3) {
                throw new CannotAcquireLockException("deadlock");
            }
            return flushed;
        });

        assertThat(attempts).hasValue(3);
        assertThat(em.find(Receipt.class, saved.id).receiptNo).isEqualTo(1);
    }

    interface Receipts {
        Receipt save(Receipt receipt);
    }

    private Receipt saveWithRetries(Receipt receipt, Receipts receipts) {
        for (int attempt = 1; ; attempt++) {
            try {
                return transactions.execute(status -> receipts.save(receipt));
            } catch (PessimisticLockingFailureException e) {
                if (attempt == 5) {
                    throw e;
                }
                receipt.id = null; // JPA leaves its own key in the object. Clear a @Version too
            }
        }
    }
}
