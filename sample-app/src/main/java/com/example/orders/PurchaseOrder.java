package com.example.orders;

import dev.idstarter.entity.GeneratedSequence;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
@SuppressWarnings("NullAway.Init") // Hibernate and the starter fill the fields.
class PurchaseOrder {

    static final int LONGEST_ITEM = 100;

    @Id
    @GeneratedSequence("user")
    private Long id;

    @GeneratedSequence("TEST_NO")
    @Column(nullable = false, unique = true, updatable = false)
    private String orderNo;

    @Column(nullable = false, length = LONGEST_ITEM)
    private String item;

    protected PurchaseOrder() {}

    PurchaseOrder(String item) {
        this.item = item;
    }

    Long id() {
        return id;
    }

    String orderNo() {
        return orderNo;
    }

    String item() {
        return item;
    }
}
