package com.example.manual;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;

/** Runs the example of docs/mybatis.md, which prebuild.groovy has copied, with the README's tags. */
@SpringBootTest(properties = {"spring.config.location=classpath:readme.yaml", "spring.sql.init.mode=never"})
class MybatisPageTest {

    @SpringBootApplication
    static class Application {}

    @Test
    void theMappersParameterIsFilledAndStored(@Autowired Orders orders, @Autowired JdbcTemplate sql) {
        sql.execute("CREATE TABLE purchase_order (id bigint PRIMARY KEY, order_no varchar(32) NOT NULL)");
        PurchaseOrder order = new PurchaseOrder();

        orders.insert(order);

        assertThat(sql.queryForObject("SELECT order_no FROM purchase_order WHERE id = 1", String.class))
                .isEqualTo(order.orderNo)
                .matches("NO[0-9]{8}00000001");
    }
}
