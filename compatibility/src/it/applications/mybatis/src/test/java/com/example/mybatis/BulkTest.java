package com.example.mybatis;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.mybatis.Purchases.Purchase;
import dev.idstarter.IdGenerators;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.boot.test.autoconfigure.MybatisTest;
import org.springframework.beans.factory.annotation.Autowired;

@MybatisTest(properties = {"id-starter.tags.order.strategy=sharded-step", "id-starter.tags.order.date-pattern=none"})
class BulkTest {

    /** The batches of a loop would each come from one shard, and leave numbers over. */
    @Test
    void listTakesConsecutiveShardedNumbersAndSkipsNone(@Autowired Purchases purchases, @Autowired IdGenerators ids) {
        List<Purchase> rows = Stream.generate(Purchase::new).limit(200).toList();

        purchases.insertList(rows);

        assertThat(rows)
                .map(Purchase::getOrderNo)
                .isEqualTo(IntStream.rangeClosed(1, 200)
                        .mapToObj("NO%08d"::formatted)
                        .toList());
        assertThat(ids.get("order").nextLong()).isEqualTo(201);
    }
}
