package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

/** The page in a browser. {@link PlacingIT} has its first card, {@link ShopsIT} its last, and {@link MySqlIT} a database that is down. */
class PageIT {

    private static final String NEWEST = "#orders li:first-child ";
    private static final String SECOND = "#orders li:nth-child(2) ";

    private final Sample sample = Sample.shared();
    private final Browser browser = Browser.shared();

    @AfterEach
    void reset() {
        sample.thaw();
        browser.reset();
    }

    @Test
    void orderIsPlacedInvoicedWithoutAGapAndFoundAsTyped() throws IOException {
        sample.order("Teapot");
        browser.open(sample.url("/"));

        browser.order("Jasmine tea");
        browser.awaitText(NEWEST + "h3", "Jasmine tea");
        assertThat(browser.text("#order output")).contains(browser.text(NEWEST + "[data-field=orderNo]"));
        assertThat(browser.text(NEWEST + "[data-field=id]")).startsWith("ord_");

        browser.find(NEWEST + "[name=fail]").click();
        browser.awaitText(NEWEST + ".note", "failed on purpose");
        assertThat(browser.text(NEWEST + "[data-field=invoiceNo]")).isEqualTo("none");
        browser.doubleClick(NEWEST + "[name=invoice]");
        browser.awaitText(NEWEST + "[data-field=invoiceNo]", "INV-LON-");
        assertThat(browser.text(NEWEST + ".note"))
                .contains("failed on purpose", browser.text(NEWEST + "[data-field=invoiceNo]"));
        assertThat(browser.text(SECOND + "[data-field=invoiceNo]")).isEqualTo("none");

        String code = browser.text(NEWEST + "[data-field=trackingCode]");
        browser.find("#code")
                .sendKeys(code.toLowerCase(Locale.ROOT).replace('-', ' ').replace('0', 'o'), Keys.ENTER);
        browser.awaitText("#track output", code + " is “Jasmine tea”");

        // The manual's picture, without the orders of other tests.
        browser.replace("#template", "{shop}/{yy}/{number:5}");
        browser.find("[name=preview]").click();
        browser.awaitText("#format output", "LON/");
        browser.find("#audit button").click();
        browser.awaitText("#audit output", "No number is missing");
        browser.run("document.styleSheets[0].insertRule('li:nth-child(n+3) { display: none }')");
        browser.screenshot("sample.png", Browser.WIDE);
    }

    @Test
    void everyTagHasACardWithAnExample() {
        browser.open(sample.url("/"));

        for (String tag : Sample.json(sample.get("/actuator/ids")).get("tags").propertyNames()) {
            assertThat(browser.text("[data-tag=" + tag + "]"))
                    .contains("Working", "Example: ")
                    .doesNotContain("{");
        }
        assertThat(sample.get("/orders/tracking?code=" + browser.text("[data-tag=tracking] .example code"))
                        .statusCode())
                .as("the example is well-formed")
                .isEqualTo(404);
        browser.find("[data-tag=REQ_MY] button").click();
        browser.awaitText("[data-tag=REQ_MY] output", "MY");
        assertThat(browser.text("[data-tag=REQ_MY] output").split(", ", -1))
                .hasSize(10)
                .allMatch(id -> id.matches("MY\\d{16}"));
    }

    @Test
    void cardsCountWhatTheirTagsIssue() {
        JsonNode before = Sample.json(sample.get("/actuator/ids")).get("tags");
        browser.open(sample.url("/"));

        sample.order("tea");
        sample.invoice(sample.order("tea"), "NYC", false);

        Map.of("user", 2, "TEST_NO", 2, "tracking", 2, "invoice", 1, "REQ_MY", 0)
                .forEach((tag, more) -> browser.awaitTexts(
                        "[data-tag=" + tag + "] .taken",
                        (before.get(tag).get("issued").asInt() + more) + " taken"));
    }

    @Test
    void mistypedCodeGetsASentenceForACustomer() {
        browser.open(sample.url("/"));

        browser.find("#code").sendKeys("trk ob5j pa4t", Keys.ENTER);

        browser.awaitTexts(
                "#track .message", "That code has a typing mistake. Please check it: it has 8 characters after TRK.");
    }

    @Test
    void olderOrderIsReachedAndInvoiced() {
        String oldest = "#" + sample.order("oldest").get("id").asString();
        IntStream.range(0, 7).forEach(i -> sample.order("later"));
        browser.open(sample.url("/"));
        browser.awaitTexts("#orders h3", "later", "later", "later", "later", "later");

        browser.find("#older").click();
        browser.awaitText(oldest, "oldest");
        browser.find(oldest + " [name=invoice]").click();

        browser.awaitText(oldest + " [data-field=invoiceNo]", "INV-LON-");
    }

    @Test
    void focusStaysThroughNewOrdersAndAnInvoice() {
        String row = "#" + sample.order("focused").get("id").asString();
        browser.open(sample.url("/"));
        browser.awaitText(row, "focused");
        browser.find(row + " [name=invoice]").sendKeys(Keys.SHIFT);

        // Enough to push the row off the list's first page.
        IntStream.range(0, 6).forEach(i -> sample.order("other tab " + i));
        browser.awaitText(NEWEST + "h3", "other tab 5");
        assertThat(browser.focused()).isEqualTo(browser.find(row + " [name=invoice]"));

        browser.focused().sendKeys(Keys.ENTER);
        browser.awaitText(row + " [data-field=invoiceNo]", "INV-LON-");
        assertThat(browser.focused()).isEqualTo(browser.find(row));
    }

    @Test
    void placeholderFindsTheLatestOrderAndTheResultComesIntoSight() {
        sample.order("latest");
        browser.resize(375, 600);
        browser.open(sample.url("/"));
        browser.awaitText(NEWEST + "h3", "latest");
        browser.find("#code").sendKeys(browser.find("#code").getDomProperty("placeholder"));
        browser.run("document.querySelector('#code').scrollIntoView({ block: 'end' })");

        browser.focused().sendKeys(Keys.ENTER);

        browser.awaitText("#track output", "“latest”");
        assertThat((Number)
                        browser.run("return document.querySelector('#track output').getBoundingClientRect().bottom"))
                .satisfies(bottom -> assertThat(bottom.intValue()).isBetween(50, 600));
    }

    @Test
    void cardsAreOutOfDateWhileTheServerIsFrozen() {
        browser.open(sample.url("/"));

        sample.freeze();
        browser.awaitText("#problem", "out of date");
        assertThat(browser.text("#tags")).contains("Out of date").doesNotContain("Working");

        sample.thaw();
        browser.awaitNoText("#problem");
        assertThat(browser.text("#tags")).contains("Working").doesNotContain("Out of date");
    }

    @Test
    void markupStaysTextAndNothingIsCutOffOnANarrowScreenWithLargeText() throws IOException {
        String item = "<b>" + "w".repeat(40) + "</b>";
        sample.invoice(sample.order("Teapot"), "NYC", false);
        browser.open(sample.url("/"));
        browser.order(item);
        browser.awaitText(NEWEST + "h3", item);
        assertThat(browser.text("#order output")).contains(item);
        browser.run("document.styleSheets[0].insertRule('li:nth-child(n+3) { display: none }')");

        for (int percent : List.of(100, 200)) {
            browser.run("document.documentElement.style.fontSize = '" + percent + "%'");
            browser.screenshot("narrow-" + percent + ".png", 320);
            assertThat(browser.run("""
                    return [...document.querySelectorAll('html, body, body :not(input, select)')]
                        .filter((e) => e.scrollWidth > e.clientWidth + 1 || e.getBoundingClientRect().right > 320)
                        .map((e) => e.outerHTML.slice(0, 60));
                    """)).as("what overflows at %d%%", percent).isEqualTo(List.of());
        }
    }

    @Test
    void everyControlOnAPhoneIsHighEnoughForAFinger() {
        sample.order("phone");
        browser.resize(375, 600);
        browser.open(sample.url("/"));
        browser.awaitText(NEWEST + "h3", "phone");

        assertThat(browser.run("""
                const controls = [...document.querySelectorAll('button, input, select')];
                return Math.min(...controls.map((control) => control.offsetHeight).filter(Boolean));
                """)).isEqualTo(44L);
    }
}
