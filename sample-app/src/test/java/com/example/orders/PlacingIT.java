package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.TcpProxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Placing orders in a browser: each item that is typed becomes one order, whatever the network does. */
class PlacingIT {

    private static final String NEWEST = "#orders li:first-child h3";

    private final Sample sample = Sample.shared();
    private final Browser browser = Browser.shared();

    @AfterEach
    void reset() {
        sample.thaw();
        browser.reset();
    }

    @Test
    void itemsThatAreTypedBeforeAnyReplyAreEachOrderedInTurn() {
        browser.open(sample.url("/"));

        sample.freeze();
        List.of("bun", "oil", "jam", "egg", "ham").forEach(browser::order);
        browser.find("#item").sendKeys("half typ");
        assertThat(browser.texts("#unconfirmed h3")).containsExactly("bun", "oil", "jam", "egg", "ham");
        sample.thaw();

        browser.awaitTexts("#orders h3", "ham", "egg", "jam", "oil", "bun");
        assertThat(browser.texts("#unconfirmed li")).isEmpty();
        assertThat(browser.value("#item")).isEqualTo("half typ");
    }

    @Test
    void doubleClickGivesOneOrderAndOnlyItsConfirmation() {
        browser.open(sample.url("/"));
        browser.find("#order .main").click();
        assertThat(browser.text("#order .message")).isEqualTo("Type an item first.");
        browser.find("#item").sendKeys("twice");
        browser.run("document.addEventListener('invalid', () => window.complained = true, true)");

        browser.doubleClick("#order .main");

        browser.awaitText("#order output", "twice");
        assertThat(browser.text("#order .message")).isEmpty();
        assertThat(browser.run("return window.complained"))
                .as("the browser's own bubble")
                .isNull();
        assertThat(sample.items()).containsOnlyOnce("twice");
    }

    @Test
    void pastedItemThatIsTooLongIsRefusedWithTheLimitAndKept() {
        browser.open(sample.url("/"));

        browser.run(
                "document.querySelector('#item').focus(); document.execCommand('insertText', false, 'x'.repeat(101))");
        browser.order("");

        browser.awaitText("#order .message", "1 to 100 characters");
        browser.find("#item").sendKeys(Keys.BACK_SPACE);
        browser.awaitNoText("#order .message");
        browser.order("");
        browser.awaitText("#order output", "“" + "x".repeat(100) + "”");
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
        browser.block("*limit=*");
        browser.open(sample.url("/"));
        browser.awaitText("#list-problem", "No reply came");
        browser.run("""
                const send = fetch;
                window.fetch = (path, request) => send(path, request).then((reply) => request.body ? Promise.reject() : reply);
                """);

        browser.order("lost");
        browser.awaitText("#unconfirmed .message", "No reply came");
        browser.find("[name=again]").click();
        browser.awaitText("#unconfirmed .message", "No reply came");

        browser.block();
        browser.awaitText(NEWEST, "lost");
        browser.awaitNoText("#list-problem");
        assertThat(browser.texts("#unconfirmed li")).isEmpty();
        assertThat(browser.text("#order output")).contains("lost");
        assertThat(sample.items()).containsOnlyOnce("lost");
    }

    @Test
    void ordersWithoutAReplyKeepTheirNamesAndAreSentAgainOrDismissed() {
        try (TcpProxy network = TcpProxy.to(sample.port())) {
            browser.open("http://" + Loopback.HOST + ":" + network.port());

            network.refuse();
            network.cutAll();
            browser.order("unsent");
            browser.order("unwanted");
            browser.find("#item").sendKeys("next");
            browser.awaitText("#unconfirmed li:last-child .message", "No reply came");
            browser.awaitText("[data-tag=user] .state", "Out of date");
            sample.order("meanwhile");

            network.heal();
            browser.awaitText(NEWEST, "meanwhile");
            browser.awaitNoText("#problem");
            browser.awaitNoText("#list-problem");
            assertThat(browser.text("#unconfirmed li")).contains("unsent", "The service is back");

            browser.find("[name=again]").sendKeys(Keys.ENTER);
            browser.awaitText(NEWEST, "unsent");
            assertThat(browser.focused()).isEqualTo(browser.find("#item"));
            browser.find("[name=dismiss]").click();
            assertThat(browser.texts("#unconfirmed li")).isEmpty();
            assertThat(browser.value("#item")).isEqualTo("next");
            assertThat(sample.items()).containsOnlyOnce("unsent").doesNotContain("unwanted");
        }
    }
}
