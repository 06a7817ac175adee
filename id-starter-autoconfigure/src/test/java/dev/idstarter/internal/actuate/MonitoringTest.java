package dev.idstarter.internal.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.internal.engine.store.Reservations.Timing;
import dev.idstarter.internal.engine.tag.OpenTags;
import dev.idstarter.internal.engine.tag.TagStatus;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class MonitoringTest {

    private final OpenTags tags = new OpenTags();
    private final MeterRegistry registry = new SimpleMeterRegistry();

    @Test
    void metersReadTheStatusOfATagThatOpensLater() {
        new TagMeters(tags).bindTo(registry);
        tags.add(() -> status("late", State.ISSUING, 600, 20));
        System.gc();

        assertThat(registry.get("id.starter.issued")
                        .tag("tag", "late")
                        .functionCounter()
                        .count())
                .isEqualTo(7);
        assertThat(registry.get("id.starter.waits").functionCounter().count()).isEqualTo(2);
        assertThat(gauge("id.starter.buffered")).isEqualTo(600);
        assertThat(gauge("id.starter.headroom")).isEqualTo(30);
        assertThat(gauge("id.starter.capacity.used")).isEqualTo(0.25);
        assertThat(reservations("success").count()).isEqualTo(4);
        assertThat(reservations("success").totalTime(TimeUnit.MILLISECONDS)).isEqualTo(8);
        assertThat(reservations("failure").count()).isEqualTo(1);
    }

    @Test
    void headroomOfAnIdleTagIsInfiniteUnlessItHoldsNothing() {
        AtomicReference<TagStatus> status = new AtomicReference<>(status("idle", State.ISSUING, 600, 0));
        tags.add(status::get);
        new TagMeters(tags).bindTo(registry);

        assertThat(gauge("id.starter.headroom")).isInfinite();
        status.set(status("idle", State.UNAVAILABLE, 0, 0));
        assertThat(gauge("id.starter.headroom")).isZero();
    }

    @Test
    void healthIsUpAndListsTheTroubleWhileOneTagCanIssue() {
        TagHealth health = TagHealth.of(List.of(
                status("a", State.STOPPED),
                status("b", State.STOPPED),
                status("c", State.EXHAUSTED),
                status("d", State.UNAVAILABLE),
                status("e", State.ON_BUFFER)));

        assertThat(health.status()).isEqualTo("UP");
        assertThat(health.details())
                .isEqualTo(Map.of(
                        "stopped", List.of("a", "b"),
                        "exhausted", List.of("c"),
                        "unavailable", List.of("d"),
                        "on-buffer", List.of("e")));
    }

    @Test
    void healthIsDownWhenNoTagCanIssue() {
        List<TagStatus> all =
                List.of(status("a", State.STOPPED), status("b", State.EXHAUSTED), status("c", State.UNAVAILABLE));
        assertThat(TagHealth.of(all).status()).isEqualTo("DOWN");
    }

    @Test
    void applicationWithoutTagsIsHealthy() {
        assertThat(TagHealth.of(List.of())).isEqualTo(new TagHealth("UP", Map.of()));
    }

    @Test
    void endpointShowsEachTagsState() {
        tags.add(() -> status("order", State.ON_BUFFER, 600, 20));

        Map<String, Object> order = Map.of(
                "strategy", "segment",
                "store", "jdbc",
                "format", "NO{yyyyMMdd}{8 digits}",
                "state", "on-buffer",
                "period", "2018-07-30",
                "issued", 7L,
                "buffered", 600L,
                "rate", 20.0,
                "capacityUsed", 0.25,
                "lastError", "Connection refused");
        assertThat(new IdsEndpoint(tags, tag -> null).ids()).isEqualTo(Map.of("tags", Map.of("order", order)));
    }

    private double gauge(String name) {
        return registry.get(name).gauge().value();
    }

    private FunctionTimer reservations(String outcome) {
        return registry.get("id.starter.reservations").tag("outcome", outcome).functionTimer();
    }

    private static TagStatus status(String tag, State state) {
        return status(tag, state, 0, 0);
    }

    private static TagStatus status(String tag, State state, long buffered, double rate) {
        return new TagStatus(
                tag,
                "segment",
                "jdbc",
                "NO{yyyyMMdd}{8 digits}",
                state,
                LocalDate.of(2018, 7, 30),
                7,
                buffered,
                rate,
                0.25,
                2,
                new Timing(4, 8_000_000),
                new Timing(1, 3_000_000),
                "Connection refused");
    }
}
