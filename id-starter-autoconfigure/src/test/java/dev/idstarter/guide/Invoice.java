package dev.idstarter.guide;

import dev.idstarter.entity.GeneratedSequence;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import jakarta.persistence.UniqueConstraint;
import java.time.LocalDate;

/** The entity of docs/guides/multi-tenant-invoices.md. */
@Entity
@Table(uniqueConstraints = @UniqueConstraint(columnNames = {"tenant", "kind", "number"}))
public class Invoice {

    public enum Kind {
        INV,
        CN
    }

    @Id
    @GeneratedValue
    Long id;

    String tenant;

    @Enumerated(EnumType.STRING)
    Kind kind;

    LocalDate issuedOn;

    @GeneratedSequence(
            value = "invoice",
            scope = {"tenant", "kind"},
            date = "issuedOn",
            deferred = true)
    String number;
}
