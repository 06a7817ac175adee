package com.example.guides.entities;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.guides.Guide;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.time.LocalDate;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** Follows the guide "Entities". */
class EntitiesGuideTest {

    private static final Guide GUIDE = new Guide("entities");

    @SpringBootApplication
    static class Application {}

    private static <T> T save(ConfigurableApplicationContext context, T entity, boolean commit) {
        context.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
            context.getBean(EntityManager.class).persist(entity);
            if (!commit) {
                status.setRollbackOnly();
            }
        });
        return entity;
    }

    private static Receipt receipt(String tenant) {
        Receipt receipt = new Receipt();
        receipt.tenant = tenant;
        receipt.branch = "MUM";
        receipt.issuedOn = LocalDate.parse("2026-04-17");
        return receipt;
    }

    @Test
    void theEntitiesGetTheIdsThatTheGuideShows() throws IOException {
        try (ConfigurableApplicationContext context =
                GUIDE.application(Application.class).run()) {
            Shipment shipment = save(context, new Shipment(), true);
            Receipt rolledBack = save(context, receipt("acme"), false);
            Receipt receipt = save(context, receipt("acme"), true);

            assertThat(shipment.id).isEqualTo(1);
            assertThat(rolledBack.receiptNo).isNull();
            assertThat(GUIDE.text()).contains("// " + shipment.shipmentNo + "\n", "// " + receipt.receiptNo + "\n");
            assertThat(save(context, receipt("other"), true).receiptNo).isEqualTo(receipt.receiptNo);
        }
    }

    @Test
    void aTableThatHasRowsGoesOnAboveThem() {
        String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
        JdbcTemplate sql = new JdbcTemplate(new DriverManagerDataSource(url, "sa", ""));
        sql.execute("CREATE TABLE shipment (id bigint PRIMARY KEY, shipment_no varchar(255) NOT NULL UNIQUE)");
        sql.execute("INSERT INTO shipment SELECT x, 'old-' || x FROM SYSTEM_RANGE(1, 5000)");

        try (ConfigurableApplicationContext context = GUIDE.application(Application.class)
                .run("--spring.datasource.url=" + url, "--spring.jpa.hibernate.ddl-auto=update")) {
            assertThat(save(context, new Shipment(), true).id).isGreaterThan(5_000);
        }
    }

    @Test
    void twoClicksOnADraftTakeOneNumber() throws IOException {
        try (ConfigurableApplicationContext context =
                GUIDE.application(Application.class).run()) {
            Billing billing = context.getBean(Billing.class);
            Invoice other = save(context, new Invoice(), true);
            Invoice draft = save(context, new Invoice(), true);

            CompletableFuture<String> secondClick = CompletableFuture.supplyAsync(() -> billing.finalise(draft.id));
            String number = billing.finalise(draft.id);

            assertThat(draft.invoiceNo).isNull();
            assertThat(secondClick.join()).isEqualTo(number);
            assertThat(GUIDE.text()).contains("// " + number + "\n");
            assertThat(billing.finalise(other.id)).isEqualTo("INV-2026-0002");
        }
    }
}
