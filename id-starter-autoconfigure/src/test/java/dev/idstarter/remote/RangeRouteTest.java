package dev.idstarter.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.idstarter.IdGenerators;
import dev.idstarter.SegmentSource;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.internal.remote.RangeRoute;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The route as a client in any language sees it. */
class RangeRouteTest extends RemoteFixture {

    private final MovableClock clock = MovableClock.at("2018-07-30T12:00:00Z");

    private RangeRoute route(Node.Builder node) {
        return new RangeRoute(node.start().context().getBean(IdGenerators.class), tag -> !tag.equals("private"));
    }

    private RangeRoute daily() {
        return route(store.node()
                .clock(clock)
                .tag("order", "prefix=NO", "date-pattern=yyyyMMdd", "digits=8", "max-buffer=0"));
    }

    private static Map<String, String> fields(String form) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (String field : form.split("&", -1)) {
            String[] pair = field.split("=", 2);
            fields.put(pair[0], URLDecoder.decode(pair[1], UTF_8));
        }
        return fields;
    }

    @Test
    void theManualsRequestGetsTheManualsReply() throws IOException {
        String page = Files.readString(Path.of("../docs/ranges.md"), UTF_8);
        String query = page.replaceFirst("(?s).*?/sequence/ranges\\?([^']+)'.*", "$1");
        Map<String, String> printed =
                fields(page.replaceFirst("(?s).*?```text\n(.*?)\n```.*", "$1").replace("\n", ""));

        RangeRoute.Response response = daily().answer(query);

        Map<String, String> sent = fields(response.body());
        assertThat(response.status()).isEqualTo(200);
        assertThat(Long.parseLong(sent.get("time")))
                .isBetween(System.currentTimeMillis() - 60_000, System.currentTimeMillis() + 1000);
        assertThat(UUID.fromString(sent.get("counter-id")).version()).isEqualTo(4);
        List.of("time", "counter-id").forEach(varying -> sent.replace(varying, printed.get(varying)));
        assertThat(sent).containsExactlyInAnyOrderEntriesOf(printed);
        assertThat(store.counter("order@20180730")).isEqualTo(1000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tag=order&count=1000000                   | at most 999,999 numbers
            tag=order&count=9223372036854775807       | at most 999,999 numbers
            tag=order&count=9223372036854775808       | field 'count' must be a whole number
            tag=order&count=-1                        | field 'count' must be a whole number
            tag=order&count=1e3                       | field 'count' must be a whole number
            tag=order&count=                          | field 'count' must be a whole number
            tag=order&count=5&count=5                 | field 'count' is given more than once
            tag=order&cuont=5                         | no field 'cuont'
            tag=order&count=5&seen=x                  | field 'seen' must be a whole number
            tag=order&count=5&period=20180730         | field 'period' must be a day
            tag=order&count=5&period=2018-02-30       | field 'period' must be a day
            tag=order&count=5&period=9999-01-01       | more than one ahead
            tag=order&count=5&request=%zz             | Illegal hex
            count=5                                   | field 'tag' is missing
                                                      | must have a field 'tag'
            """)
    void aLeaseThatIsTooLargeOrMalformedMovesNoCounter(String query, String detail) {
        RangeRoute route = daily();
        var before = List.of(store.rows("leafsegment"), store.rows("id_tag_state"));

        RangeRoute.Response response = route.answer(query);

        assertThat(response.status()).isEqualTo(400);
        assertThat(fields(response.body()).get("detail")).contains(detail);
        assertThat(List.of(store.rows("leafsegment"), store.rows("id_tag_state")))
                .isEqualTo(before);
    }

    @Test
    void aDayThatBeginsNoPeriodIsRefused() {
        RangeRoute route = route(store.node().clock(clock).tag("t", "date-pattern=yyyyMM", "max-buffer=0"));

        assertThat(fields(route.answer("tag=t&count=5&period=2018-07-30").body())
                        .get("detail"))
                .contains("not the first day", "2018-07-01");
        assertThat(store.counter("t@201807")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"unknown", "private", "code", "sharded", "series", "snowflake", "custom"})
    void onlyPlainSegmentTagsThatAreAllowedAreLeased(String tag) {
        String key = "a key that is long enough to be a secret";
        RangeRoute route = route(store.node()
                .bean("source", SegmentSource.class, () -> (counter, n) -> n)
                .tag("private")
                .tag("code", "digits=8", "scramble-key=" + key)
                .tag("sharded", "strategy=sharded-step")
                .tag("series", "strategy=series")
                .tag("snowflake", "strategy=snowflake")
                .tag("custom", "store=custom"));

        RangeRoute.Response response = route.answer("count=1&tag=" + tag);

        assertThat(response.status()).isEqualTo(404);
        assertThat(fields(response.body())).containsOnlyKeys("detail");
    }

    @Test
    void aPeriodThatIsOverGetsNoNumbers() {
        RangeRoute route = daily();
        clock.set("2018-07-31T00:00:00Z");

        assertThat(fields(route.answer("tag=order&count=5&period=2018-07-30").body()))
                .contains(entry("outcome", "passed"), entry("period", "2018-07-31"))
                .doesNotContainKey("first");
        assertThat(store.counter("order@20180730")).isZero();
    }

    @Test
    void aLeaseOfNextYearDoesNotMakeAnIdleServerSkipThisOne() {
        int year = LocalDate.now(ZoneOffset.UTC).getYear();
        clock.set((year - 1) + "-06-01T00:00:00Z");
        Node node = store.node()
                .clock(clock)
                .with("max-clock-skew=0")
                .tag("t", "date-pattern=yyyy", "digits=4")
                .start();
        RangeRoute route = new RangeRoute(node.context().getBean(IdGenerators.class), tag -> true);
        clock.set(year + "-01-01T00:00:00Z");

        assertThat(fields(route.answer("tag=t&count=5&period=" + (year + 1) + "-01-01")
                        .body()))
                .containsEntry("first", "1");

        assertThat(node.tag("t").nextString()).startsWith(String.valueOf(year));
    }

    @Test
    void aClientThatClaimsAHigherNumberStopsNobody() {
        RangeRoute route = daily();

        assertThat(fields(route.answer("tag=order&seen=999999").body()))
                .contains(entry("outcome", "checked"), entry("last", "0"));
        assertThat(fields(route.answer("tag=order&count=5&seen=999999").body())).containsEntry("first", "1");
        assertThat(store.state("order", "stop_mark")).isNull();
    }

    @Test
    void aStoreThatFailsIsA503WithoutSql() {
        RangeRoute route = daily();
        store.sql().execute("ALTER TABLE leafsegment RENAME TO gone");

        RangeRoute.Response response = route.answer("tag=order&count=5");

        assertThat(response.status()).isEqualTo(503);
        assertThat(response.body()).doesNotContainIgnoringCase("leafsegment");
    }
}
