package com.example.billing;

import dev.idstarter.IdGenerators;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.time.LocalDate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class Billing {
    private final EntityManager entityManager;
    private final IdGenerators ids;

    Billing(EntityManager entityManager, IdGenerators ids) {
        this.entityManager = entityManager;
        this.ids = ids;
    }

    @Transactional
    public String issue(long id, LocalDate today) {
        Invoice invoice = entityManager.find(Invoice.class, id);
        entityManager.refresh(
                invoice, LockModeType.PESSIMISTIC_WRITE); // waits for the other click, and reads its number
        if (invoice.invoiceNo == null) {
            invoice.issuedOn = today;
            ids.assign(invoice);
        }
        return invoice.invoiceNo;
    }
}
