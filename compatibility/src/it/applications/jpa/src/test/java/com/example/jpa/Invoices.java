package com.example.jpa;

import dev.idstarter.entity.GeneratedSequence;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.OneToMany;
import jakarta.validation.constraints.Positive;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Entities with gapless numbers. */
final class Invoices {

    private Invoices() {}

    /** It has no getters, and a proxy's own fields are not the row's. */
    @Entity(name = "Tenant")
    static class Tenant {
        @Id
        UUID id = UUID.randomUUID();

        String branch;

        @OneToMany(mappedBy = "tenant", cascade = CascadeType.ALL)
        List<Invoice> invoices = new ArrayList<>();
    }

    @MappedSuperclass
    abstract static class Issued {
        @GeneratedSequence(
                value = "invoice",
                scope = {"tenant.id", "tenant.branch"},
                date = "issuedOn")
        String invoiceNo;

        @GeneratedSequence(value = "voucher", scope = "tenant.id")
        long voucherNo;

        @ManyToOne(fetch = FetchType.LAZY)
        Tenant tenant;

        LocalDate issuedOn = LocalDate.of(2025, 3, 31);

        @Positive
        int amount = 1;
    }

    /** Inserted at the flush. */
    @Entity(name = "Invoice")
    static class Invoice extends Issued {
        @Id
        @GeneratedSequence("key")
        Long id;
    }

    /** Inserted at once. */
    @Entity(name = "CreditNote")
    static class CreditNote extends Issued {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;
    }

    @Entity(name = "Voucher")
    static class Voucher {
        @Id
        @GeneratedSequence(value = "voucher", scope = "tenant")
        Long id;

        UUID tenant;
    }
}
