package com.example.reset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerator;
import dev.idstarter.test.ResetIds;
import org.junit.jupiter.api.RepeatedTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.SpringBootTest;

/** A suite that truncates nothing. */
@SpringBootTest
@ResetIds
class KeepingTest {

    @RepeatedTest(3)
    void idsGoOnRightAboveTheRowsThatRemain(
            @Autowired PurchaseOrders orders, @Autowired @Qualifier("edge") IdGenerator withoutRows) {
        long rows = orders.count();

        assertThat(orders.save(new PurchaseOrder()))
                .extracting("id", "orderNo", "voucherNo")
                .containsExactly(1000 + rows, "NO" + (rows + 1), rows + 1);
        assertThat(withoutRows.nextLong()).isEqualTo(Integer.MAX_VALUE);
    }
}
