package com.example.guides.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.guides.Guide;
import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import java.io.IOException;
import java.time.Clock;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Follows "Keys and order numbers", and takes its application through "Going to production". */
class KeysGuideTest {

    private static final Guide KEYS = new Guide("keys");

    private final String database = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";

    @SpringBootApplication
    static class Application {}

    private ConfigurableApplicationContext deploy(String createMissing) {
        return KEYS.application(Application.class)
                .run(
                        "--spring.datasource.url=" + database,
                        "--spring.config.location=" + KEYS.yaml() + "," + new Guide("production").yaml(),
                        "--spring.sql.init.schema-locations=classpath:dev/idstarter/jdbc/schema-h2.sql",
                        "--id-starter.jdbc.initialize-schema=never",
                        createMissing);
    }

    @Test
    void theTagsGiveTheIdsThatTheGuideShows() throws IOException {
        try (ConfigurableApplicationContext context =
                KEYS.application(Application.class).run()) {
            Checkout checkout = context.getBean(Checkout.class);
            IdGenerators tags = context.getBean(IdGenerators.class);
            IdGenerator messages = tags.get("message");
            IdGenerator tracking = tags.get("tracking");

            assertThat(checkout.newCustomerKey()).isEqualTo(1);
            assertThat(KEYS.text())
                    .contains(
                            "# " + checkout.newOrderNumber() + "\n",
                            "# " + tags.get("delivery").nextString() + "\n",
                            "# " + tracking.nextString() + "\n");
            assertThat(messages.parse(messages.nextString()).instant())
                    .contains(context.getBean(Clock.class).instant());
            assertThat(tracking.read("trk ob5j pa4s").id()).isEqualTo("TRK-0B5JPA4S");
            assertThatIllegalArgumentException().isThrownBy(() -> tracking.read("trk ob5j pa4t"));
        }
    }

    @Test
    void inProductionOnlyADeployThatAsksForItCreatesTheTags() {
        assertThatThrownBy(() -> deploy("")).hasStackTraceContaining("create-missing");

        try (ConfigurableApplicationContext first = deploy("--id-starter.create-missing=true")) {
            assertThat(first.getBean(Checkout.class).newOrderNumber()).endsWith("00000001");
        }
        try (ConfigurableApplicationContext second = deploy("")) {
            assertThat(second.getBean(Checkout.class).newOrderNumber()).endsWith("00000002");
            assertThat(second.getBean(Checkout.class).newCustomerKey()).isEqualTo(5_001);
        }
    }
}
