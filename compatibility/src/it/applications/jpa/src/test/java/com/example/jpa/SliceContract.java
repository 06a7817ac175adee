package com.example.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

abstract class SliceContract {

    @Test
    void sliceFillsEntitiesUnaided(@Autowired Purchases purchases) {
        Entities.Purchase saved = purchases.saveAndFlush(new Entities.Purchase());
        assertThat(saved.id).isEqualTo(1000);
        assertThat(saved.orderNo).isEqualTo("NO1");
    }
}
