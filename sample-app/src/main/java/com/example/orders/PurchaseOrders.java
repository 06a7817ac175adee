package com.example.orders;

import java.util.List;
import org.springframework.data.repository.Repository;

interface PurchaseOrders extends Repository<PurchaseOrder, Long> {

    PurchaseOrder save(PurchaseOrder order);

    List<PurchaseOrder> findAllByOrderByIdDesc();
}
