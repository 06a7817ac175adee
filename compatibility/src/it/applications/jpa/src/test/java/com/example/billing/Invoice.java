package com.example.billing;

import dev.idstarter.entity.GeneratedSequence;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.time.LocalDate;
import org.hibernate.annotations.TenantId;

@Entity
class Invoice {
    @Id
    @GeneratedValue
    Long id;

    @Version
    Long version;

    @GeneratedSequence(
            value = "invoice",
            scope = {"tenant", "branch"},
            date = "issuedOn",
            deferred = true)
    String invoiceNo;

    @TenantId
    String tenant;

    String branch;
    LocalDate issuedOn;
}
