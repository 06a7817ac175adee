package com.example.reset;

import dev.idstarter.entity.GeneratedSequence;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class PurchaseOrder {
    @Id
    @GeneratedSequence("key")
    Long id;

    @Column(unique = true)
    @GeneratedSequence("order")
    String orderNo;

    @Column(unique = true)
    @GeneratedSequence(value = "voucher", scope = "tenant")
    Long voucherNo;

    String tenant = "acme";
}
