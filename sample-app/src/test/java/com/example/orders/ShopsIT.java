package com.example.orders;

import static com.example.orders.Sample.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

/** A shop's format and audit, in a browser and over the routes. {@link MySqlIT} has an audit that finds faults. */
class ShopsIT {

    private static final String USUAL = "INV-{shop}-{yyyy}-{number:4}";

    private final Sample sample = Sample.shared();
    private final Browser browser = Browser.shared();

    @AfterEach
    void reset() {
        browser.reset();
        List.of("LON", "NYC").forEach(shop -> Sample.json(sample.useFormat(shop, USUAL)));
    }

    @Test
    void formatIsPreviewedAndSavedAndTheNumbersGoOnUnderACleanAudit() {
        int next = Sample.invoiceCount(sample.invoice(sample.order("tea"), "NYC", false)) + 1;
        String row = "#" + sample.order("tea").get("id").asString();
        browser.open(sample.url("/"));
        browser.find("#settings option[value=NYC]").click();
        browser.awaitTexts("#in-use", USUAL);
        assertThat(browser.value("#template")).isEqualTo(USUAL);

        browser.replace("#template", "<i>NY/{yy}/{number:6}");
        browser.find("[name=preview]").click();
        browser.awaitText("#format output", "/%06d. Nothing is saved".formatted(next));
        assertThat(formatOf("NYC")).isEqualTo(USUAL);
        browser.find("#template").sendKeys(Keys.ENTER);
        browser.awaitTexts("#in-use", "<i>NY/{yy}/{number:6}");
        browser.find(row + " [name=invoice]").click();
        browser.awaitText(row + " [data-field=invoiceNo]", "<i>NY/");
        browser.find("#audit button").click();

        assertThat(browser.text("#format output"))
                .isEqualTo("Saved. New York goes on with " + browser.text(row + " [data-field=invoiceNo]") + ".");
        browser.awaitTexts(
                "#audit output",
                "New York has counted to " + next + " in this period. No number is missing or repeated.");
    }

    @Test
    void otherShopShowsItsOwnFormatAndNoResultOfTheFirst() {
        Sample.json(sample.useFormat("NYC", "NY-{yyyy}-{number:4}"));
        browser.open(sample.url("/"));
        browser.awaitTexts("#in-use", USUAL);
        browser.replace("#template", "half typ");
        browser.find("#audit button").click();
        browser.awaitText("#audit output", "London");

        browser.find("#shop option[value=NYC]").click();

        browser.awaitTexts("#in-use", "NY-{yyyy}-{number:4}");
        assertThat(browser.value("#template")).isEqualTo("NY-{yyyy}-{number:4}");
        assertThat(browser.value("#settings select")).isEqualTo("NYC");
        assertThat(browser.text("#audit output")).isEmpty();
    }

    @Test
    void formatThatCouldRepeatAnInvoiceIsRefusedWithAnExampleAndStaysInTheField() {
        String repeating = "INV-{shop}-{yy}{MM}-{number:4}";
        sample.invoice(sample.order("tea"), "LON", false);
        browser.open(sample.url("/"));
        browser.awaitTexts("#in-use", USUAL);

        browser.replace("#template", repeating + Keys.ENTER);

        browser.awaitText("#format .message", "both can give an ID like 'INV-LON-");
        sample.order("a later poll");
        browser.awaitText("#orders h3", "a later poll");
        assertThat(browser.value("#template")).isEqualTo(repeating);
        assertThat(formatOf("LON")).isEqualTo(USUAL);
    }

    @Test
    void twoShopsMayIssueTheSameNumber() {
        for (String shop : List.of("LON", "NYC")) {
            Sample.json(sample.useFormat(shop, "R{number:3}"));

            JsonNode order = Sample.json(sample.invoice(sample.order("tea"), shop, false));

            assertThat(order.get("invoiceNo").asString()).isEqualTo("R001");
        }
    }

    @Test
    void badFormatOrShopIsRefused() {
        assertRefused(sample.useFormat("LON", "INV-{yyyy}"), 400, "{number");
        assertRefused(sample.useFormat("LON", "x".repeat(201)), 400, "1 to 200 characters");
        assertRefused(sample.post("/shops/LON/format/preview", "{}"), 400, "1 to 200 characters");
        assertRefused(sample.useFormat("PAR", USUAL), 400, "LON or NYC");
        assertRefused(sample.get("/shops/PAR/audit"), 400, "LON or NYC");
    }

    private String formatOf(String shop) {
        return Sample.json(sample.get("/shops/" + shop + "/format"))
                .get("template")
                .asString();
    }
}
