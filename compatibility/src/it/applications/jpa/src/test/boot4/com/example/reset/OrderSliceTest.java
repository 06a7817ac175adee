package com.example.reset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.test.ResetIds;
import org.junit.jupiter.api.RepeatedTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;

@DataJpaTest(properties = "id-starter.tags.order.store=jdbc")
@ResetIds
class OrderSliceTest {

    @RepeatedTest(2)
    void firstOrderIsNumberOne(@Autowired PurchaseOrders orders) {
        assertThat(orders.saveAndFlush(new PurchaseOrder()).orderNo).isEqualTo("NO1");
    }
}
