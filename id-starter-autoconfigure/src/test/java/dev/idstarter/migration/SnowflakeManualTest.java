package dev.idstarter.migration;

import static dev.idstarter.harness.Threads.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerator;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples, the recipe and the refusals that the manual gives for snowflake tags. */
class SnowflakeManualTest {

    private final SqlBackend store = SqlBackend.h2();
    private final MovableClock clock = MovableClock.at("2026-03-01T12:00:00Z");

    @AfterEach
    void close() {
        store.close();
    }

    private Node.Builder node(String... settings) {
        return store.node().clock(clock).with("tags[t].strategy=snowflake").tag("t", settings);
    }

    /** Twitter's layout, as MyBatis-Plus and Hutool fill it. */
    private static long oldKey(Instant time, long datacenter, long worker, long sequence) {
        return (time.toEpochMilli() - 1288834974657L) << 22 | datacenter << 17 | worker << 12 | sequence;
    }

    @Test
    void theFirstExampleGivesTheTimeThatItShows() {
        Recipe page = Recipe.in("strategies.md", "Snowflake");
        IdGenerator ids =
                store.node().clock(clock).yaml(page.block("yaml", 0)).start().tag("message");
        String shown = page.block("java", 0).replaceAll("(?s).*?parse\\(\"(\\d+)\".*", "$1");

        assertThat(ids.nextLong() >> 22).isEqualTo(Long.parseLong(shown) >> 22);
        assertThat(ids.parse(shown).instant()).contains(clock.instant());
        assertThat(ids.read(" " + shown)).isEqualTo(ids.parse(shown));
        assertThat(ids.toString()).endsWith("until the year 2080");
    }

    @Test
    void newKeysSortAfterTheOldOnesAndNeverMeetThoseOfARollingDeploy() {
        Recipe recipe = Recipe.of("Move from MyBatis-Plus or Hutool");
        Instant fastClock = clock.instant().plusSeconds(20);
        long highest = oldKey(fastClock, 15, 31, 4095);
        store.sql().execute("CREATE TABLE message (id bigint PRIMARY KEY)");
        store.sql().update("INSERT INTO message VALUES (?), (?)", oldKey(clock.instant(), 0, 1, 0), highest);

        IdGenerator ids =
                store.node().clock(clock).yaml(recipe.block("yaml", 1)).start().tag("message");

        assertThat(ids.parse(Long.toString(highest)).instant()).contains(fastClock);
        assertThat(Arrays.stream(ids.nextLongs(10_000)).min().orElseThrow()).isGreaterThan(highest);
        assertThat(ids.nextLong() >> 17 & 31)
                .as("the old generators' datacenter")
                .isGreaterThan(15);
    }

    @Test
    void fiveAndSevenBitsStaySafeInJavaScript() {
        clock.set("2025-01-01T00:00:00Z");
        IdGenerator ids = node("worker-bits=5", "sequence-bits=7")
                .with("timeout=500ms")
                .start()
                .tag("t");

        assertThat(ids.nextLong() >> 12).isEqualTo(clock.millis() - 1288834974657L);
        assertThat(ids.parse("9007199254740991").instant()).contains(Instant.parse("2080-07-10T17:30:30.208Z"));
        assertThatThrownBy(() -> ids.parse("9007199254740992")).hasMessageContaining("more than 53 bits");
        assertThatThrownBy(() -> ids.nextLongs(100_000)).hasMessageContaining("longer than id-starter.timeout");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "worker-bits=11 | add up to at most 22",
                "sequence-bits=0 | to 1 or more",
                "workers=512-1024 | within 0-1023",
                "workers=9-3 | within 0-1023",
                "workers=1,2 | one number or one range",
                "headroom=0 | 100ms or more",
                "epoch=2027-01-01T00:00:00Z | in the future",
                "epoch=1950-01-01T00:00:00Z | between 1970 and now",
                "digits=10 | belongs to another strategy",
                "step=10 | belongs to another strategy",
                "moved-from.tag=old | can't be moved"
            })
    void aBadSettingIsRefusedWithItsCause(String setting, String cause) {
        assertThat(node(setting).refusal()).contains(cause, "id-starter.tags.t." + setting.split("[=.]", 2)[0]);
    }

    @Test
    void aLayoutThatHasEndedIsRefused() {
        clock.set("2040-01-01T00:00:00Z");

        assertThat(node("epoch=1970-01-01T00:00:00Z")
                        .with("max-clock-skew=36500d")
                        .refusal())
                .contains("has no time left", "end at 2039-09-07");
    }

    @ParameterizedTest
    @ValueSource(strings = {"epoch=2020-01-01T00:00:00Z", "worker-bits=9", "sequence-bits=11"})
    void anotherLayoutStopsOnlyTheNodeThatHasIt(String setting) {
        Node first = node().start();

        assertThat(node(setting).refusal()).contains("is in use with " + setting.split("=", 2)[0]);
        assertThat(first.tag("t").nextLong()).isPositive();
    }

    @Test
    void aResumeFarIntoTheFutureIsRefusedAndWritesNothing() {
        Node node = node().with("verify-interval=20ms").start();
        store.sql().update("DELETE FROM id_worker WHERE worker >= 0");
        eventually(() -> assertThat(store.state("t", "stop_mark")).isNotNull());

        assertThatThrownBy(() -> node.resume(Map.of("tag", "t", "highestId", "9000000000000000000", "apply", "true")))
                .hasMessageContaining("more than a day ahead");
        assertThat(store.sql().queryForObject("SELECT reserved_until FROM id_worker", Long.class))
                .isZero();
    }
}
