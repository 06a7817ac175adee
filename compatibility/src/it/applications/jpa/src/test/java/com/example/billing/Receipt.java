package com.example.billing;

import dev.idstarter.entity.GeneratedSequence;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import org.hibernate.annotations.TenantId;

@Entity
class Receipt {
    @Id
    @GeneratedValue
    Long id;

    @GeneratedSequence(value = "voucher", scope = "tenant")
    Long receiptNo;

    @TenantId
    String tenant;
}
