package com.example.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerators;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestPropertySource;

/** One set of migrations must serve the slice's H2 and the application's MySQL. */
@ContextConfiguration(initializers = FlywayRecipe.class)
@TestPropertySource(properties = "spring.jpa.hibernate.ddl-auto=create")
abstract class FlywayRecipeContract extends SliceContract {

    @Test
    void recipeCreatesTheTablesOnMySql() {
        try (SqlServer server = SqlServer.start(SqlServer.Kind.MYSQL)) {
            Database database = server.newDatabase();
            try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                    .initializers(new FlywayRecipe())
                    .run(
                            "--spring.datasource.url=" + database.url(),
                            "--spring.datasource.username=" + database.user(),
                            "--spring.datasource.password=" + database.password())) {
                assertThat(context.getEnvironment().getProperty("id-starter.jdbc.initialize-schema"))
                        .isEqualTo("never");
                assertThat(context.getBean(IdGenerators.class).get("order").nextString())
                        .isEqualTo("NO1");
            }
        }
    }
}
