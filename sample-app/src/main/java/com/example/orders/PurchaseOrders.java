package com.example.orders;

import jakarta.persistence.LockModeType;
import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface PurchaseOrders extends Repository<PurchaseOrder, Long> {

    PurchaseOrder save(PurchaseOrder order);

    List<PurchaseOrder> findAllByOrderByIdDesc(Limit limit);

    Optional<PurchaseOrder> findByRequestKey(String requestKey);

    Optional<PurchaseOrder> findByTrackingCode(String trackingCode);

    @Query("select invoiceNo from PurchaseOrder where shop = :shop")
    List<String> findInvoiceNumbers(String shop);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<PurchaseOrder> findLockedById(long id);
}
