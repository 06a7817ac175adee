package dev.idstarter.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.IdGenerator;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RangeServer;
import dev.idstarter.harness.SqlBackend;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class RemoteSetupTest extends RemoteFixture {

    private final MovableClock clock = MovableClock.at("2026-03-31T20:00:00Z");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "start=500",
                "prefix=A&B =+%{;date-pattern=yyyy-MM-dd-;digits=6;check-digit=luhn;zone=Asia/Shanghai",
                "date-pattern=yyMMdd;reset=monthly;digits=5;zone=+05:30",
                "format=订单{fiscal:yyyy}-{fiscal-end:yy}/{number:4}/X;fiscal-year-starts=april;zone=Asia/Kolkata",
                "format=T-{number:7};alphabet=base32;check-digit=damm;start=99999"
            })
    void aClientPrintsWhatItsServerWould(String settings) {
        RangeServer server = serve(store.node().clock(clock).tag("t", (settings + ";max-buffer=0").split(";", -1)));
        IdGenerator local = closing(SqlBackend.h2())
                .node()
                .clock(clock)
                .tag("t", settings.split(";", -1))
                .start()
                .tag("t");

        IdGenerator remote =
                client(server).clock(clock).with("zone=America/Lima").start().tag("t");

        List<String> ids = remote.nextStrings(40);
        assertThat(ids).isEqualTo(local.nextStrings(40));
        assertThat(remote.parse(ids.get(39))).isEqualTo(local.parse(ids.get(39)));
    }

    @Test
    void aClientParsesTheFormerPrefixesAndWidths() {
        String old =
                store.node().tag("t", "prefix=A", "digits=4").start().tag("t").nextString();

        IdGenerator remote =
                client(server(store, "prefix=B", "digits=6")).start().tag("t");

        assertThat(remote.nextString()).matches("B\\d{6}");
        assertThat(remote.parse(old).number()).isEqualTo(1);
    }

    @Test
    void aClientWhoseClockLagsTakesItsServersPeriod() {
        RangeServer server =
                serve(store.node().clock(clock).tag("t", "date-pattern=yyyyMMdd", "digits=4", "max-buffer=0"));

        Node lagging =
                client(server).clock(MovableClock.at("2020-01-01T00:00:00Z")).start();

        assertThat(lagging.tag("t").nextString()).isEqualTo("202603310001");
    }

    @Test
    void aBatchAboveTheLargestLeaseTakesSeveral() {
        IdGenerator ids = client(server(store, "digits=5")).start().tag("t");

        assertThat(ids.nextLongs(4500)).hasSize(4500).isSorted().startsWith(1).endsWith(4500);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "prefix=NO",
                "digits=6",
                "date-pattern=yyyy",
                "reset=never",
                "format=A{number}",
                "zone=UTC",
                "start=5",
                "alphabet=base32",
                "check-digit=luhn",
                "fiscal-year-starts=april",
                "floor-query=select 1",
                "scramble-key=a key that is long enough to be a secret",
                "moved-from.store=jdbc"
            })
    void aClientThatSetsAFormatOfItsOwnIsRefused(String setting) {
        RangeServer server = server(store);

        assertThat(client(server).with("tags[t]." + setting).refusal())
                .contains("id-starter.tags.t." + setting.split("=", 2)[0], "store remote", "come from its servers")
                .doesNotContain("a secret");
        assertThat(store.counter("t")).isZero();
    }

    @Test
    void otherMistakesAreRefusedByName() {
        RangeServer server = server(store);

        assertThat(client(server).tag("typo").refusal())
                .contains("Tag 'typo'", "no server leases it", server.url(), "404");
        assertThat(client(server).tag("s", "strategy=snowflake").refusal()).contains("snowflake can't use");
        assertThat(client("").tag("t").refusal()).contains("id-starter.remote.urls is empty");
        assertThat(client(server).with("remote.url=x").refusal()).contains("Did you mean remote.urls?");
        assertThat(store.counter("t")).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "urls=ids.invalid:8080/hunter2", "urls=http://me:hunter2@ids.invalid",
                        "urls=http://ids.invalid/?key=hunter2",
                "urls=http://ids invalid/hunter2", "headers.Authorization=hunter2\r\nX: y", "headers.Host=hunter2",
                "headers.Authorization=${hunter2}", "headers.Authorization=", "headers=Bearer hunter2"
            })
    void aUrlOrHeaderThatCantBeUsedIsRefusedWithoutShowingIt(String setting) {
        Node.Builder client = client(server(store)).with("remote." + setting);

        StringWriter trace = new StringWriter();
        catchThrowable(client::start).printStackTrace(new PrintWriter(trace));

        assertThat(trace.toString())
                .contains("id-starter.remote." + setting.split("[.=]", 2)[0])
                .doesNotContain("hunter2");
    }

    @Test
    void urlsAndHeadersWorkAsPeopleWriteThem() {
        RangeServer server = server(store);
        AtomicReference<Map<String, List<String>>> headers = new AtomicReference<>();
        server.handleWith((exchange, route) -> {
            headers.set(exchange.getRequestHeaders());
            RangeServer.answer(exchange, route);
        });

        Node node = Node.builder(this::closing)
                .yaml("""
                        id-starter:
                          remote:
                            urls:
                              - " %s/ "
                              - %<s/sequence/ranges
                            headers:
                              Authorization: "Bearer abc\\n"
                          tags.t.store: remote
                        """.formatted(server.url()))
                .customize(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource(
                                "test-systemEnvironment", Map.of("IDSTARTER_REMOTE_HEADERS_X_API_KEY", "k"))))
                .start();

        assertThat(node.tag("t").nextLong()).isEqualTo(1);
        assertThat(headers.get().get("Authorization")).containsExactly("Bearer abc");
        assertThat(headers.get().get("X-Api-Key")).containsExactly("k");
    }

    @Test
    void aTagThatLeavesItsOwnCounterForAnotherIsRefused() {
        SqlBackend own = closing(SqlBackend.h2());
        own.node().tag("t").start().close();
        Node.Builder moved =
                own.node().with("remote.urls=" + server(store).url()).tag("t", "store=remote");

        assertThat(moved.refusal()).contains("jdbc store has a counter of its own", "moved-from.store");
        assertThat(moved.with("tags[t].moved-from.store=none").start().tag("t").nextLong())
                .isEqualTo(1);
    }

    @Test
    void aTagMayLeaseTheCounterThatItUsedDirectly() {
        store.node().tag("t", "step=10").start().close();

        Node node = store.node()
                .with("remote.urls=" + server(store).url())
                .tag("t", "store=remote")
                .start();

        assertThat(node.tag("t").nextLong()).isEqualTo(11);
    }

    @Test
    void aTagThatLosesItsStoreRemoteDoesNotBeginAgainInTheApplicationsDatabase() {
        Node.Builder node = closing(SqlBackend.h2())
                .node()
                .with("remote.urls=" + server(store).url());

        assertThat(node.tag("t").refusal()).contains("the remote store has its record", "id-starter.tags.t.start");
    }
}
