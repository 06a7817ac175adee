package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.idstarter.testservers.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** One headless Chromium for all tests. It ends with the JVM. Elements are named by CSS selectors. */
final class Browser {

    static final int WIDE = 1200;

    private static Browser shared;

    private final ChromeDriver driver;

    private Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Programs.require("chromium").toFile())
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (Programs.runningAsRoot()) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Programs.require("chromedriver").toFile())
                        .build(),
                options);
        Runtime.getRuntime().addShutdownHook(new Thread(driver::quit));
        driver.executeCdpCommand("Network.enable", Map.of());
        // The page polls three times as often, so that tests wait less.
        driver.executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", """
                const schedule = setTimeout;
                window.setTimeout = (task, millis, ...rest) => schedule(task, millis === 1000 ? 333 : millis, ...rest);
                """));
        resize(WIDE, 900);
    }

    static synchronized Browser shared() {
        if (shared == null) {
            shared = new Browser();
        }
        return shared;
    }

    void open(String url) {
        driver.get(url);
        awaitText("[data-tag=user] .state", "Working");
    }

    /** Stops the page's polling, and undoes what a test has set. */
    void reset() {
        driver.get("about:blank");
        block();
        resize(WIDE, 900);
    }

    /** Fails every request whose URL matches a pattern, and no others. */
    void block(String... patterns) {
        driver.executeCdpCommand("Network.setBlockedURLs", Map.of("urls", List.of(patterns)));
    }

    void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    String text(String selector) {
        return find(selector).getText();
    }

    List<String> texts(String selector) {
        return driver.findElements(By.cssSelector(selector)).stream()
                .map(WebElement::getText)
                .toList();
    }

    WebElement focused() {
        return driver.switchTo().activeElement();
    }

    String value(String selector) {
        return find(selector).getDomProperty("value");
    }

    void order(String item) {
        find("#item").sendKeys(item, Keys.ENTER);
    }

    /** Types over what a field holds. */
    void replace(String selector, String text) {
        find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
    }

    void doubleClick(String selector) {
        new Actions(driver, Duration.ZERO).doubleClick(find(selector)).perform();
    }

    Object run(String script) {
        return driver.executeScript(script);
    }

    void awaitText(String selector, String part) {
        eventually(() -> assertThat(text(selector)).as(selector).contains(part));
    }

    void awaitTexts(String selector, String... texts) {
        eventually(() -> assertThat(texts(selector)).as(selector).containsExactly(texts));
    }

    void awaitNoText(String selector) {
        eventually(() -> assertThat(text(selector)).as(selector).isEmpty());
    }

    /** Saves the whole page under {@code target}. */
    void screenshot(String name, int width) throws IOException {
        resize(width, 100);
        resize(width, ((Number) run("return document.documentElement.scrollHeight")).intValue());
        Files.write(Path.of("target", name), driver.getScreenshotAs(OutputType.BYTES));
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(20))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptions()
                .untilAsserted(assertion);
    }
}
