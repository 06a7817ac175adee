package dev.idstarter.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.autoconfigure.IdStarterAutoConfiguration;
import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Node;
import dev.idstarter.testservers.Loopback;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@ExtendWith(OutputCaptureExtension.class)
class StartupTimeoutTest {

    @Test
    void startUpWaitsForAStoreThatComesLaterThanTheTimeout() {
        try (FaultSite site = new FaultSite(Store.POSTGRESQL)) {
            site.proxy.refuse();
            Node.Builder builder = site.nodeBehindProxy().with("timeout=100ms");
            assertThatThrownBy(builder::start)
                    .hasMessageContainingAll(
                            "Could not connect", "Check the store and the connection to it, and try again.");

            CompletableFuture.delayedExecutor(800, TimeUnit.MILLISECONDS).execute(site.proxy::heal);

            assertThat(builder.with("startup-timeout=20s")
                            .start()
                            .status("segment")
                            .strategy())
                    .isEqualTo("segment");
        }
    }

    @Test
    void givingUpIsOneShortReport(CapturedOutput log) {
        SpringApplication application = new SpringApplication(IdStarterAutoConfiguration.class);
        application.setWebApplicationType(WebApplicationType.NONE);
        String url = "jdbc:postgresql://" + Loopback.HOST + ":" + Loopback.freePort() + "/ids";
        application.addInitializers(context -> ((GenericApplicationContext) context)
                .registerBean(DataSource.class, () -> new DriverManagerDataSource(url)));

        assertThatThrownBy(() -> application.run("--id-starter.tags.t.step=1", "--id-starter.startup-timeout=50ms"))
                .isInstanceOf(BeanCreationException.class);

        assertThat(log.getAll())
                .containsPattern("Description:\\s+Could not connect on the jdbc store: .*refused")
                .contains("id-starter.startup-timeout")
                .doesNotContain("\tat org.springframework.", "\tat org.postgresql.");
    }
}
