package dev.idstarter.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.mockito.Mockito.mock;

import dev.idstarter.IdSeries;
import dev.idstarter.autoconfigure.IdStarterAutoConfiguration;
import dev.idstarter.harness.Node;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.GeneratedFiles.Kind;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.generate.NameGenerator;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.javapoet.ClassName;

/** A series' bean, its settings, and the input that it refuses. */
class SeriesSetupTest extends SeriesFixture {

    @Test
    void aBadScopeOrDateIsRefusedByNameAndUsesNoNumber() {
        Node node = invoices(node(), false)
                .tag("short", SERIES, "format={yy}-{number}")
                .start();
        IdSeries invoices = series(node, "invoice");
        IdSeries plain = series(node, "short");

        for (Runnable call : List.<Runnable>of(
                invoices::nextString,
                invoices::peek,
                () -> invoices.continueAfter(1),
                () -> invoices.on(LAST_YEAR).nextStrings(2),
                () -> invoices.in("acme"),
                () -> invoices.in("acme", "MUM", "x"),
                () -> invoices.in("acme", null),
                () -> invoices.in((String[]) null),
                () -> invoices.in("acme ", "MUM"),
                () -> invoices.in("acme", "M".repeat(65)))) {
            assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining("[tenant, branch]");
        }
        assertThatIllegalArgumentException().isThrownBy(() -> plain.on(null)).withMessageContaining("null");
        assertThatIllegalArgumentException()
                .isThrownBy(plain.on(LocalDate.of(1926, 1, 1))::nextString)
                .withMessageContaining("2000 to 2099");
        assertThatIllegalArgumentException().isThrownBy(() -> plain.in("a")).withMessageContaining("no scope");
        for (long number : new long[] {-1, 10_000}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> invoices.in("acme", "MUM").continueAfter(number))
                    .withMessageContaining("1 to 9,999");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> invoices.in("acme", "MUM").nextStrings(0));
        assertThat(store.seriesCounters()).isEmpty();
    }

    @Test
    void scopesThatDifferOnlyInWhereTheyAreSplitCountApart() {
        IdSeries series = series(node().tag("t", SERIES, "scope=a,b").start(), "t");

        assertThat(List.of(series.in("x/", "y"), series.in("x", "/y"), series.in("x~", "/y"), series.in("x~/", "y")))
                .allSatisfy(view -> assertThat(view.nextLong()).isEqualTo(1));
    }

    @Test
    void whatDecidesTheRowIsFixedForATagsLife() {
        Node node = invoices(node(), true).tag("plain", SERIES).start();

        assertThat(node.tag("invoice")).asString().contains("gapless", "unique only within its tenant");
        assertThat(store.state("plain", "format_version")).isEqualTo("2");
        assertThat(invoices(node(), false).refusal()).contains("in use with gapless true");
        assertThat(node().tag("plain", SERIES, "scope=shop").refusal()).contains("in use with scope unset");
    }

    @Test
    void theRowOfOlderCodeIsNotPassedOver() {
        store.createExistingTables();
        store.setCounter("order", 500);

        assertThat(node().tag("order", SERIES).refusal()).contains("leafsegment has its row 'order'");
    }

    @Test
    void aScrambledSeriesReadsBackAsOneToNInEachScope() {
        IdSeries codes = series(
                node().tag(
                                "code",
                                SERIES,
                                "scope=tenant,shop",
                                "format={shop}-{number:6}",
                                "scramble-key=" + "k7Qz".repeat(8))
                        .start(),
                "code");
        IdSeries first = codes.in("acme", "N");
        String peeked = first.peek();

        List<String> ids = first.nextStrings(50);

        assertThat(ids).startsWith(peeked).isNotEqualTo(ids.stream().sorted().toList());
        assertThat(ids.stream().map(id -> first.parse(id).number())).isEqualTo(range(1, 50));
        assertThat(first.read(" " + ids.get(2) + " ").scope()).isEqualTo(Map.of("shop", "N"));
        assertThat(codes.in("globex", "N").nextStrings(50)).isNotEqualTo(ids);
    }

    @Test
    void aMockTakesThePlaceOfTheSeries() {
        IdSeries own = mock(IdSeries.class);

        Node node = invoices(node(), true)
                .bean("invoiceIdGenerator", IdSeries.class, () -> own)
                .start();

        assertThat(series(node, "invoice")).isSameAs(own);
    }

    @Test
    void aheadOfTimeCodeKeepsTheBeansTypeAndQualifier() throws Exception {
        InMemoryGeneratedFiles files = new InMemoryGeneratedFiles();
        DefaultGenerationContext generation =
                new DefaultGenerationContext(new NameGenerator(ClassName.get("com.example", "Shop")), files);
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            TestPropertyValues.of("kind=SERIES", "id-starter.tags.bill.strategy=${kind}")
                    .applyTo(context);
            context.register(IdStarterAutoConfiguration.class);

            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
            generation.writeGeneratedContent();
        }

        assertThat(files.getGeneratedFileContent(
                        Kind.SOURCE, "dev/idstarter/autoconfigure/Issuers__BeanDefinitions.java"))
                .contains("SeriesIssuer.class", "\"series\"", "Qualifier\", \"bill\"");
    }
}
