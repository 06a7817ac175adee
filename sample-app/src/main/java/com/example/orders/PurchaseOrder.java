package com.example.orders;

import dev.idstarter.entity.GeneratedSequence;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import jakarta.persistence.UniqueConstraint;
import org.jspecify.annotations.Nullable;

@Entity
// Two shops may choose the same format, so an invoice number is unique only within its shop.
@Table(uniqueConstraints = @UniqueConstraint(columnNames = {"shop", "invoiceNo"}))
@SuppressWarnings("NullAway.Init") // Hibernate and the starter fill the fields.
class PurchaseOrder {

    static final int LONGEST_ITEM = 100;
    static final int LONGEST_REQUEST_KEY = 64;

    @Id
    @GeneratedSequence("user")
    private Long id;

    @GeneratedSequence("TEST_NO")
    @Column(nullable = false, unique = true, updatable = false)
    private String orderNo;

    /** Null in an order that was stored before the table had this column. */
    @GeneratedSequence("tracking")
    @Column(unique = true, updatable = false)
    private @Nullable String trackingCode;

    @Column(nullable = false, length = LONGEST_ITEM)
    private String item;

    /** Chosen by the client, so that a request that arrives twice places one order. */
    @Column(unique = true, updatable = false, length = LONGEST_REQUEST_KEY)
    private @Nullable String requestKey;

    private @Nullable String shop;

    /** Null until {@link InvoiceController} takes a number for the order. */
    private @Nullable String invoiceNo;

    protected PurchaseOrder() {}

    PurchaseOrder(String item, @Nullable String requestKey) {
        this.item = item;
        this.requestKey = requestKey;
    }

    void invoice(String shop, String invoiceNo) {
        this.shop = shop;
        this.invoiceNo = invoiceNo;
    }

    OrderView view() {
        return new OrderView(id, orderNo, trackingCode, item, requestKey, shop, invoiceNo);
    }
}
