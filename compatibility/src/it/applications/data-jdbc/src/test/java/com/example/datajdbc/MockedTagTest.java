package com.example.datajdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.when;

import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/** There is no Redis here: a mocked tag needs no store. */
@SpringBootTest(properties = "id-starter.tags.order.store=redis")
@Import(MockedTagTest.Checkout.class)
class MockedTagTest {

    record Checkout(
            @Qualifier("order") IdGenerator orderNumbers,
            @Qualifier("key") IdGenerator keys) {}

    @MockitoBean
    @Qualifier("order")
    IdGenerator orderNumbers;

    @MockitoBean("keyIdGenerator")
    IdGenerator keys;

    @Test
    void mocksServeInjectionLookUpAndEntities(
            @Autowired Checkout checkout, @Autowired IdGenerators generators, @Autowired Purchases purchases) {
        when(orderNumbers.nextString()).thenReturn("mocked");
        when(keys.nextLong()).thenReturn(42L);

        assertThat(checkout).isEqualTo(new Checkout(orderNumbers, keys));
        assertThat(generators.get("order")).isSameAs(orderNumbers);
        assertThat(purchases.save(Purchase.of(null, null))).isEqualTo(Purchase.of(42L, "mocked"));
    }
}
