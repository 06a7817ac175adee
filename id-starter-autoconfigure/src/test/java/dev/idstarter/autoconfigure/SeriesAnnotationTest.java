package dev.idstarter.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.mockito.Mockito.RETURNS_SELF;
import static org.mockito.Mockito.inOrder;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerators;
import dev.idstarter.IdSeries;
import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.columns.EntityColumns;
import dev.idstarter.internal.config.ConfiguredCatalog;
import dev.idstarter.internal.config.SettingsReader;
import dev.idstarter.internal.entity.EntityFiller;
import dev.idstarter.internal.entity.EntityIds;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.InOrder;
import org.springframework.mock.env.MockEnvironment;

/** What {@code scope} and {@code date} read and refuse. Transactions are tested in the compatibility module. */
class SeriesAnnotationTest {

    private static final LocalDate APRIL_1 = LocalDate.of(2027, 4, 1);

    private final MockEnvironment environment = new MockEnvironment()
            .withProperty("id-starter.tags.invoice.strategy", "series")
            .withProperty("id-starter.tags.invoice.scope", "tenant,branch")
            .withProperty("id-starter.tags.invoice.format", "{yyyy}/{branch}/{number}")
            .withProperty("id-starter.tags.daily.strategy", "series")
            .withProperty("id-starter.tags.daily.format", "{yyyyMMdd}/{number}")
            .withProperty("id-starter.tags.daily.zone", "Asia/Kolkata")
            .withProperty("id-starter.tags.audit.strategy", "series")
            .withProperty("id-starter.tags.audit.gapless", "true")
            .withProperty("id-starter.tags.voucher.strategy", "series")
            .withProperty("id-starter.tags.voucher.gapless", "true")
            .withProperty("id-starter.tags.flake.strategy", "snowflake")
            .withProperty("id-starter.tags.order.prefix", "NO");

    private final IdGenerators generators = mock(IdGenerators.class);
    private final IdSeries series = mock(IdSeries.class, RETURNS_SELF);
    private final EntityIds ids = new EntityIds(
            new ConfiguredCatalog(SettingsReader.read(environment)),
            () -> generators,
            () -> null,
            mock(EntityColumns.class));

    @BeforeEach
    void answer() {
        when(generators.series("invoice")).thenReturn(series);
        when(generators.series("daily")).thenReturn(series);
        when(series.nextString()).thenReturn("next");
    }

    private Object fill(Object entity) {
        return new EntityFiller(ids, field -> true, type -> false).fill(entity, () -> null);
    }

    record Reference<K>(K id) {}

    record Invoice(
            @GeneratedSequence(
                    value = "invoice",
                    scope = {"tenant.id", "branch"},
                    date = "issuedOn")
            String no,

            Reference<UUID> tenant,
            DayOfWeek branch,
            LocalDate issuedOn) {}

    @Test
    void pathsChooseTheScopeAndTheDate() {
        UUID tenant = UUID.randomUUID();
        Invoice filled = (Invoice) fill(new Invoice(null, new Reference<>(tenant), DayOfWeek.MONDAY, APRIL_1));

        assertThat(filled.no()).isEqualTo("next");
        verify(series).in(tenant.toString(), "MONDAY");
        verify(series).on(APRIL_1);
    }

    static Stream<Arguments> incomplete() {
        Reference<UUID> tenant = new Reference<>(UUID.randomUUID());
        return Stream.of(
                arguments(new Invoice(null, null, DayOfWeek.MONDAY, APRIL_1), "scope 'tenant.id'"),
                arguments(new Invoice(null, tenant, null, APRIL_1), "scope 'branch'"),
                arguments(new Invoice(null, tenant, DayOfWeek.MONDAY, null), "date 'issuedOn'"));
    }

    @ParameterizedTest
    @MethodSource("incomplete")
    void nullIsAnErrorThatNamesTheMemberAndTakesNoNumber(Invoice invoice, String path) {
        assertThatThrownBy(() -> fill(invoice))
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContainingAll("Invoice.no", path + " is null");
        verify(series, never()).nextString();
    }

    static class Dated<T> {
        @GeneratedSequence(value = "daily", date = "at")
        String no;

        T at;

        Dated<T> at(T time) {
            at = time;
            return this;
        }
    }

    /** Each is on 1 April in Kolkata. The instants are on another day in their own offsets. */
    static Stream<Dated<?>> times() {
        return Stream.of(
                new Dated<LocalDateTime>() {}.at(APRIL_1.atTime(23, 59)),
                new Dated<Instant>() {}.at(Instant.parse("2027-03-31T18:30:00Z")),
                new Dated<OffsetDateTime>() {}.at(OffsetDateTime.parse("2027-04-02T01:00+09:00")),
                new Dated<ZonedDateTime>() {}.at(ZonedDateTime.parse("2027-03-31T20:00-04:00[America/New_York]")));
    }

    @ParameterizedTest
    @MethodSource("times")
    void anInstantIsReadInTheTagsZoneAndALocalTimeAsItIs(Dated<?> entity) {
        fill(entity);
        verify(series).on(APRIL_1);
    }

    record VoucherFirst(
            @GeneratedSequence("voucher") long voucher,
            @GeneratedSequence("audit") long audit) {}

    @Test
    void membersTakeTheirNumbersInTheOrderOfTheirTags() {
        IdSeries audit = mock(IdSeries.class);
        when(generators.get("audit")).thenReturn(audit);
        when(generators.get("voucher")).thenReturn(series);

        fill(new VoucherFirst(0, 0));

        InOrder order = inOrder(audit, series);
        order.verify(audit).nextLong();
        order.verify(series).nextLong();
    }

    record NoScope(@GeneratedSequence("invoice") String no) {}

    record ScopeTooMany(
            @GeneratedSequence(value = "daily", scope = "shop")
            String no,

            String shop) {}

    record ScopeOfNoSeries(
            @GeneratedSequence(value = "order", scope = "shop")
            String no,

            String shop) {}

    record DateOfNoSeries(
            @GeneratedSequence(value = "order", date = "day")
            String no,

            LocalDate day) {}

    record IdleDate(
            @GeneratedSequence(value = "audit", date = "day")
            String no,

            LocalDate day) {}

    record Misspelt(
            @GeneratedSequence(
                    value = "invoice",
                    scope = {"shop.di", "shop.id"})
            String no,

            Reference<Long> shop) {}

    record WholeObject(
            @GeneratedSequence(
                    value = "invoice",
                    scope = {"shop", "shop.id"})
            String no,

            Reference<Long> shop) {}

    record NoDay(
            @GeneratedSequence(value = "daily", date = "at") String no, LocalTime at) {}

    record SmallFlake(@GeneratedSequence("flake") int no) {}

    static Stream<Arguments> mismatches() {
        return Stream.of(
                arguments(NoScope.class, "has [tenant, branch]"),
                arguments(ScopeTooMany.class, "has the scope [shop], but tag 'daily' has []"),
                arguments(ScopeOfNoSeries.class, "has a scope, but tag 'order' is no series"),
                arguments(DateOfNoSeries.class, "has a date, but tag 'order' is no series"),
                arguments(IdleDate.class, "neither prints one nor resets"),
                arguments(Misspelt.class, "Reference has no property 'di'"),
                arguments(WholeObject.class, "scope from 'shop', of the type Reference"),
                arguments(NoDay.class, "date from 'at', of the type LocalTime"),
                arguments(SmallFlake.class, "more than 32 bits"));
    }

    @ParameterizedTest
    @MethodSource("mismatches")
    void annotationThatDoesNotMatchItsTagOrEntityIsRefused(Class<?> entity, String cause) {
        assertThatThrownBy(() -> ids.members(entity))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll(entity.getSimpleName() + ".no", cause);
    }
}
