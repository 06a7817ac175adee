package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.idstarter.testservers.Programs;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import tools.jackson.databind.JsonNode;

/** The sample as it runs with no set-up, through its routes and through its page. */
class OrdersIT {

    private static Sample sample;

    @BeforeAll
    static void start() {
        sample = Sample.onH2();
    }

    @AfterAll
    static void stop() {
        sample.close();
    }

    @Test
    void placedOrderHasAKeyAsAStringAndANumberAndIsListed() {
        JsonNode order = Sample.json(sample.post("/orders", "{\"item\":\"tea\"}"));

        assertThat(order.get("id").stringValue()).matches("\\d+");
        assertThat(order.get("orderNo").stringValue()).matches("NO\\d{16}");
        assertThat(order.get("item").stringValue()).isEqualTo("tea");
        assertThat(Sample.json(sample.get("/orders")).get(0)).isEqualTo(order);
    }

    static List<String> badOrders() {
        return List.of("", "{", "{}", "{\"item\":\" \"}", "{\"item\":\"" + "x".repeat(101) + "\"}");
    }

    @ParameterizedTest
    @MethodSource("badOrders")
    void badOrderIsRefused(String json) {
        HttpResponse<String> reply = sample.post("/orders", json);
        assertThat(reply.statusCode()).isEqualTo(400);
        assertThat(reply.headers().firstValue("Content-Type")).contains("application/problem+json");
    }

    @Test
    void sequenceRouteServesBothSerialTagsAndNoUnknownOne() {
        assertThat(sample.get("/sequence/getSequence?prefix=TEST_NO").body()).matches("NO\\d{16}");
        assertThat(sample.get("/sequence/getSequence?prefix=REQ_MY").body()).matches("MY\\d{16}");
        assertThat(sample.get("/sequence/getSequence?prefix=NO").statusCode()).isEqualTo(404);
    }

    @Test
    void pagePlacesAnOrderShowsItAsTypedAndMovesTheBars() throws IOException {
        ChromeDriver page = chromium();
        try {
            page.get(sample.url("/"));
            WebElement buffer = page.findElement(By.cssSelector("[data-tag=user] .buffer progress"));
            WebElement capacity = page.findElement(By.cssSelector("[data-tag=REQ_MY] .capacity progress"));
            double buffered = valueOf(buffer);
            double used = valueOf(capacity);

            for (String item : List.of("oolong", "teapot", "two cups", "matcha", "jasmine", "<b>tea</b>")) {
                page.findElement(By.id("item")).sendKeys(item, Keys.ENTER);
                await().ignoreExceptions()
                        .untilAsserted(() -> assertThat(newestOrder(page, 3)).isEqualTo(item));
            }
            assertThat(page.executeScript("return document.querySelectorAll('b').length"))
                    .isEqualTo(0L);
            assertThat(page.findElement(By.id("number")).getText())
                    .matches("NO\\d{16}")
                    .isEqualTo(newestOrder(page, 2));
            await().until(() -> valueOf(buffer) != buffered);

            page.findElement(By.cssSelector("[data-tag=user] button")).click();
            page.findElement(By.cssSelector("[data-tag=REQ_MY] button")).click();
            await().until(() -> valueOf(capacity) > used);
            Files.write(Path.of("target/sample.png"), page.getScreenshotAs(OutputType.BYTES));

            page.findElement(By.id("item")).sendKeys(" ", Keys.ENTER);
            await().until(() -> page.findElement(By.id("problem")).getText().contains("needs an item"));
        } finally {
            page.quit();
        }
    }

    private static String newestOrder(ChromeDriver page, int column) {
        return page.findElement(By.cssSelector("#orders tr:first-child td:nth-child(" + column + ")"))
                .getText();
    }

    private static double valueOf(WebElement bar) {
        return Double.parseDouble(bar.getDomProperty("value"));
    }

    private static ChromeDriver chromium() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Programs.require("chromium").toFile())
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        options.setImplicitWaitTimeout(Duration.ofSeconds(10));
        if (Programs.runningAsRoot()) {
            options.addArguments("--no-sandbox");
        }
        ChromeDriver page = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Programs.require("chromedriver").toFile())
                        .build(),
                options);
        page.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 1120, "height", 620, "deviceScaleFactor", 1.5, "mobile", false));
        return page;
    }
}
