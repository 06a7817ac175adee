package dev.idstarter.series;

import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdSeries;
import dev.idstarter.SeriesFormat;
import dev.idstarter.autoconfigure.GeneratedSequenceAutoConfiguration;
import dev.idstarter.autoconfigure.IdStarterAutoConfiguration;
import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.harness.Columns;
import dev.idstarter.harness.Node;
import jakarta.persistence.DiscriminatorValue;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;

/** The data check takes no row of another series for a gapless series' own, since that would leave a gap. */
class SharedColumnTest extends SeriesFixture {

    private static final String YEARLY = "format={yyyy}-{number:4}";

    @Entity(name = "paper")
    abstract static class Paper {
        @Id
        int id;

        String tenant;
    }

    @Entity(name = "sale")
    static class Sale extends Paper {
        @GeneratedSequence(value = "sale", scope = "tenant")
        String number;
    }

    @Entity(name = "export")
    static class Export extends Sale {}

    @Entity(name = "refund")
    @DiscriminatorValue("R?")
    static class Refund extends Paper {
        @GeneratedSequence(value = "refund", scope = "tenant")
        String number;
    }

    @BeforeEach
    void createTable() {
        store.sql()
                .execute("CREATE TABLE paper (id int, dtype varchar(20), tenant varchar(20), number varchar(40),"
                        + " UNIQUE (tenant, dtype, number))");
    }

    private void saved(String type, String tenant, List<String> ids) {
        ids.forEach(id -> store.sql().update("INSERT INTO paper VALUES (0, ?, ?, ?)", type, tenant, id));
    }

    private Node.Builder tags(String sale, String refund) {
        return node().tag("sale", SERIES, GAPLESS, "scope=tenant", sale)
                .tag("refund", SERIES, GAPLESS, "scope=tenant", refund);
    }

    private static Node onJpa(Node.Builder node) {
        return node.customize(context -> {
                    context.register(IdStarterAutoConfiguration.class, GeneratedSequenceAutoConfiguration.class);
                    context.registerBean(
                            LocalContainerEntityManagerFactoryBean.class,
                            () -> Billing.entityManagers(
                                    context.getBean(DataSource.class),
                                    Paper.class,
                                    Sale.class,
                                    Export.class,
                                    Refund.class));
                })
                .start();
    }

    private static String next(Node node, String tag, String tenant) {
        return transactions(node).execute(status -> series(node, tag).in(tenant).nextString());
    }

    private static void use(Node node, String tag, String tenant, String template) {
        IdSeries series = series(node, tag).in(tenant);
        transactions(node).executeWithoutResult(status -> series.useFormat(SeriesFormat.of(template)));
    }

    @Test
    void classesOfOneTableThatPrintAlikeEachGoOnAboveTheirOwnRows() {
        Node node = onJpa(tags(YEARLY, YEARLY));
        saved("sale", "acme", times(3, () -> next(node, "sale", "acme")));
        saved("export", "imported", List.of("2025-0041"));
        saved("R?", "imported", List.of("2025-0007"));
        saved("R?", "returns", List.of("2025-0007"));

        assertThat(next(node, "refund", "acme")).isEqualTo("2025-0001");
        assertThat(next(node, "sale", "imported")).isEqualTo("2025-0042");
        assertThat(next(node, "refund", "imported")).isEqualTo("2025-0008");
        assertThat(next(node, "sale", "returns")).isEqualTo("2025-0001");
    }

    @Test
    void aRowCountsWhateverItsClassIfOnlyOneTagCanHavePrintedIt() {
        Node node = onJpa(tags("format=S{number:4}", "format=R{number:4}"));
        saved("R?", "acme", List.of("S0041"));

        assertThat(next(node, "sale", "acme")).isEqualTo("S0042");
    }

    @Test
    void aScopeMayChooseOneFormatForTwoClassesOfOneTable() {
        Node node = onJpa(tags("format=S{number:4}", "format=R{number:4}")
                .tag("sale", "scope-formats=true")
                .tag("refund", "scope-formats=true"));
        use(node, "sale", "acme", "A{number}");
        use(node, "refund", "acme", "A{number}");
        saved("sale", "acme", times(3, () -> next(node, "sale", "acme")));

        assertThat(next(node, "refund", "acme")).isEqualTo("A1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void rowsThatCanNotBeToldApartRaiseOnlyASeriesThatMayHaveGaps(boolean gapless) {
        Node node = node().tag("sale", SERIES, GAPLESS, "scope=tenant", YEARLY)
                .tag("refund", SERIES, "gapless=" + gapless, "scope=tenant", YEARLY)
                .customize(Columns.text("sale", "paper.number", "tenant"))
                .customize(Columns.text("refund", "paper.number", "tenant"))
                .start();
        saved("sale", "acme", times(3, () -> next(node, "sale", "acme")));

        assertThat(next(node, "refund", "acme")).isEqualTo(gapless ? "2025-0001" : "2025-0004");
    }

    @Test
    void aFormatThatSpellsAnotherScopesIdsLeavesThatScopeAlone() {
        store.sql().execute("CREATE INDEX by_number ON paper (number)");
        Node node = node().tag(
                        "sale", SERIES, GAPLESS, "scope=tenant", "scope-formats=true", "format={tenant}-{number:4}")
                .customize(Columns.text("sale", "paper.number", "tenant"))
                .start();
        use(node, "sale", "asia", "acme-{number:4}");
        saved("sale", "asia", times(3, () -> next(node, "sale", "asia")));

        assertThat(next(node, "sale", "acme")).isEqualTo("acme-0001");
    }
}
