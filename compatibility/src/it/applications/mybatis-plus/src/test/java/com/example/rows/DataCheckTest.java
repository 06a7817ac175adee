package com.example.rows;

import static org.assertj.core.api.Assertions.assertThat;

import com.baomidou.mybatisplus.annotation.TableField;
import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.annotation.TableLogic;
import com.baomidou.mybatisplus.annotation.TableName;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import dev.idstarter.entity.GeneratedSequence;
import java.util.UUID;
import org.apache.ibatis.annotations.Mapper;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A table that had rows before its entity was annotated. */
class DataCheckTest {

    @EnableAutoConfiguration
    static class Application {}

    abstract static class Keyed {
        @TableId("pk")
        @GeneratedSequence("key")
        Long id;
    }

    @TableName("t_sale")
    static class Sale extends Keyed {
        @TableField("code")
        @GeneratedSequence("order")
        String orderNo;

        String tenantId = "acme";

        @GeneratedSequence(value = "bill", scope = "tenantId")
        String billNo;

        @TableLogic
        Integer deleted = 0;
    }

    @Mapper
    interface Sales extends BaseMapper<Sale> {}

    @Test
    void everyTagGoesOnAboveItsRowsAlsoThoseThatAreDeletedLogically() {
        String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
        new JdbcTemplate(new DriverManagerDataSource(url, "sa", "")).execute("""
                CREATE TABLE t_sale (pk bigint PRIMARY KEY, code varchar(20) UNIQUE, tenant_id varchar(9),
                    bill_no varchar(20), deleted int, UNIQUE (tenant_id, bill_no));
                INSERT INTO t_sale VALUES (1, 'NO9', 'other', 'B0070', 0), (5000, 'NO41', 'acme', 'B0022', 1);
                """);

        new ApplicationContextRunner()
                .withUserConfiguration(Application.class)
                .withPropertyValues(
                        "spring.datasource.url=" + url,
                        "id-starter.tags.key=",
                        "id-starter.tags.order.prefix=NO",
                        "id-starter.tags.bill.strategy=series",
                        "id-starter.tags.bill.scope=tenant",
                        "id-starter.tags.bill.format=B{number:4}")
                .run(context -> {
                    Sale sale = new Sale();

                    context.getBean(Sales.class).insert(sale);

                    assertThat(sale).extracting("id", "orderNo", "billNo").containsExactly(5001L, "NO42", "B0023");
                });
    }
}
