package com.example.readme;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.EntityManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aot.AotDetector;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.SpringProperties;
import org.springframework.transaction.support.TransactionTemplate;

/** {@code PurchaseOrder}, the tags and the dependency come from the README, by prebuild.groovy. */
class ReadmeTest {

    @AfterEach
    void switchAotOff() {
        SpringProperties.setProperty(AotDetector.AOT_ENABLED, null);
    }

    @ParameterizedTest(name = "ahead of time: {0}")
    @ValueSource(booleans = {false, true})
    void snippetsIssueIds(boolean aheadOfTime) {
        SpringProperties.setProperty(AotDetector.AOT_ENABLED, String.valueOf(aheadOfTime));
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                .main(Application.class)
                .run()) {
            assertThat(context instanceof AnnotationConfigApplicationContext)
                    .as("configuration classes are read at run time")
                    .isEqualTo(!aheadOfTime);

            PurchaseOrder order = new PurchaseOrder();
            context.getBean(TransactionTemplate.class)
                    .executeWithoutResult(
                            status -> context.getBean(EntityManager.class).persist(order));

            assertThat(order.id).isEqualTo(1);
            assertThat(order.orderNo).matches("NO[0-9]{8}00000001");
        }
    }
}
