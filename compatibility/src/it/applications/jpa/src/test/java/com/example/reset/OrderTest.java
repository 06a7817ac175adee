package com.example.reset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.test.ResetIds;
import org.junit.jupiter.api.RepeatedTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.jdbc.Sql;

@SpringBootTest
@ResetIds
@Sql("/truncate.sql")
class OrderTest {
    @Autowired
    PurchaseOrders orders;

    @RepeatedTest(2)
    void firstOrderIsNumberOne() {
        assertThat(orders.save(new PurchaseOrder()).orderNo).isEqualTo("NO1");
    }
}
