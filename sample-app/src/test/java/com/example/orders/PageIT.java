package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.TcpProxy;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The page in a browser. {@link MySqlIT} has it with a database that is down, and with an exhausted tag. */
class PageIT {

    private static final String NEWEST = "#orders li:first-child ";
    private static final String SECOND = "#orders li:nth-child(2) ";
    private static final String LIST = "*limit=*";

    private final Sample sample = Sample.shared();
    private final Browser browser = Browser.shared();

    @AfterEach
    void reset() {
        sample.thaw();
        browser.reset();
    }

    @Test
    void orderIsPlacedInvoicedWithoutAGapAndFoundAsTyped() throws IOException {
        sample.invoice(sample.order("Two cups"), "NYC", false);
        sample.order("Teapot");
        browser.open(sample.url("/"));

        browser.order("Jasmine tea");
        browser.awaitText(NEWEST + "h3", "Jasmine tea");
        assertThat(browser.text("#order output")).contains(browser.text(NEWEST + "[data-field=orderNo]"));

        browser.find(SECOND + "[name=fail]").click();
        browser.awaitText(SECOND + ".message", "failed on purpose");
        browser.doubleClick(NEWEST + "[name=invoice]");
        browser.awaitText(NEWEST + "[data-field=invoiceNo]", "INV-LON-");
        assertThat(browser.text(SECOND + ".message")).contains(browser.text(NEWEST + "[data-field=invoiceNo]"));
        assertThat(browser.text(SECOND + "[data-field=invoiceNo]")).isEqualTo("none");

        String code = browser.text(NEWEST + "[data-field=trackingCode]");
        browser.find("#code")
                .sendKeys(code.toLowerCase(Locale.ROOT).replace('-', ' ').replace('0', 'o'), Keys.ENTER);
        browser.awaitText("#track output", code + " is “Jasmine tea”");

        // The manual's picture, without the orders of other tests.
        browser.run("document.styleSheets[0].insertRule('li:nth-child(n+4) { display: none }')");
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
    void pastedItemThatIsTooLongIsRefusedWithTheLimitAndKept() {
        browser.open(sample.url("/"));
        List<String> before = sample.items();

        browser.run(
                "document.querySelector('#item').focus(); document.execCommand('insertText', false, 'x'.repeat(300))");
        browser.order("");

        browser.awaitText("#order .message", "1 to 100 characters");
        assertThat(browser.value("#item")).hasSize(300);
        assertThat(sample.items()).isEqualTo(before);
        browser.find("#item").sendKeys(Keys.BACK_SPACE);
        browser.awaitNoText("#order .message");
    }

    @Test
    void slowReplyGivesOneOrderForADoubleClickAndKeepsTheNextItem() {
        browser.open(sample.url("/"));
        browser.find("#item").sendKeys("slow");

        sample.freeze();
        browser.doubleClick("#order button");
        browser.order("next");
        sample.thaw();

        browser.awaitText(NEWEST + "h3", "slow");
        browser.awaitText("#order output", "slow");
        assertThat(browser.value("#item")).isEqualTo("next");
        assertThat(sample.items()).containsOnlyOnce("slow").doesNotContain("next");
    }

    /** Chromium itself may send a POST again when its connection is cut. */
    @Test
    void connectionThatIsCutInPlaceOfTheReplyGivesOneOrder() {
        try (TcpProxy network = TcpProxy.to(sample.port())) {
            browser.open("http://" + Loopback.HOST + ":" + network.port());
            CompletableFuture<Void> cut = network.cutAfter(Pattern.compile("POST /orders"));

            browser.order("cut");

            browser.awaitText("#order output", "cut");
            assertThat(cut).isDone();
            assertThat(sample.items()).containsOnlyOnce("cut");
        }
    }

    @Test
    void lostReplyIsReportedUntilTheListShowsTheOrderAndASecondTryDoublesNothing() {
        browser.block(LIST);
        browser.open(sample.url("/"));
        browser.awaitText("#list-problem", "No reply came");
        browser.run("""
                const send = fetch;
                window.fetch = (path, request) => send(path, request).then((reply) => request.body ? Promise.reject() : reply);
                """);

        browser.order("lost");
        browser.awaitText("#order .message", "No reply came");
        browser.order("");
        browser.awaitText("#order .message", "No reply came");
        assertThat(browser.value("#item")).isEqualTo("lost");

        browser.block();
        browser.awaitText(NEWEST + "h3", "lost");
        browser.awaitNoText("#list-problem");
        assertThat(browser.text("#order .message")).isEmpty();
        assertThat(browser.text("#order output")).contains("lost");
        assertThat(browser.value("#item")).isEmpty();
        assertThat(sample.items()).containsOnlyOnce("lost");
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
    void serverThatWasGoneComesBackWithAFreshListAndNoStaleMessage() {
        try (TcpProxy network = TcpProxy.to(sample.port())) {
            browser.open("http://" + Loopback.HOST + ":" + network.port());

            network.refuse();
            network.cutAll();
            browser.order("unsent");
            browser.awaitText("#order .message", "No reply came");
            browser.awaitText("[data-tag=user] .state", "Out of date");
            sample.order("meanwhile");

            network.heal();
            browser.awaitText(NEWEST + "h3", "meanwhile");
            browser.awaitNoText("#problem");
            browser.awaitNoText("#list-problem");
            assertThat(browser.text("#order .message")).contains("The service is back");
            assertThat(browser.value("#item")).isEqualTo("unsent");
        }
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
}
