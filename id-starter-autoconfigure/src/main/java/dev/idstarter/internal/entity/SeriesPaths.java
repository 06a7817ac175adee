package dev.idstarter.internal.entity;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdSeries;
import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.internal.TagCatalog.Series;
import dev.idstarter.internal.columns.MappedColumn;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code scope} and {@code date} of one annotation: the properties that say which counter numbers an entity. */
final class SeriesPaths {

    /**
     * Types whose text is stable. Another class's {@code toString} could change with a release, and a decimal's with
     * its scale.
     */
    private static final Set<Class<?>> SCOPE_TYPES = Set.of(
            String.class,
            Character.class,
            Long.class,
            Integer.class,
            Short.class,
            Byte.class,
            BigInteger.class,
            UUID.class);

    private static final Set<Class<?>> LOCAL_TYPES = Set.of(LocalDate.class, LocalDateTime.class);
    private static final Set<Class<?>> INSTANT_TYPES = Set.of(Instant.class, OffsetDateTime.class, ZonedDateTime.class);

    private final SequenceMember member;
    private final List<PropertyPath> scope;
    private final @Nullable PropertyPath date;

    SeriesPaths(Class<?> owner, GeneratedSequence annotation, SequenceMember member) {
        this.member = member;
        scope = Stream.of(annotation.scope())
                .map(text -> PropertyPath.resolve(owner, text, member))
                .toList();
        for (PropertyPath path : scope) {
            if (!SCOPE_TYPES.contains(path.type()) && !path.type().isEnum()) {
                throw member.refusal(
                        hasTheType("scope", path),
                        "Lead the path to a String, a whole number, a UUID or an enum, as in tenant.id.");
            }
        }
        date = annotation.date().isEmpty() ? null : PropertyPath.resolve(owner, annotation.date(), member);
        if (date != null && !LOCAL_TYPES.contains(date.type()) && !INSTANT_TYPES.contains(date.type())) {
            throw member.refusal(
                    hasTheType("date", date),
                    "Name a LocalDate, LocalDateTime, Instant, OffsetDateTime or ZonedDateTime.");
        }
    }

    private static String hasTheType(String attribute, PropertyPath path) {
        return "takes its " + attribute + " from " + quote(path.text()) + ", of the type "
                + path.type().getSimpleName() + ".";
    }

    List<String> scope() {
        return scope.stream().map(PropertyPath::text).toList();
    }

    List<MappedColumn.@Nullable ScopeField> scopeFields(Function<String, @Nullable String> columnOf) {
        List<MappedColumn.@Nullable ScopeField> fields = new ArrayList<>();
        for (PropertyPath path : scope) {
            String column = columnOf.apply(path.text());
            fields.add(column == null ? null : new MappedColumn.ScopeField(column, path.type()));
        }
        return fields;
    }

    List<PropertyPath> all() {
        return Stream.concat(scope.stream(), Stream.ofNullable(date)).toList();
    }

    boolean hasDate() {
        return date != null;
    }

    boolean isEmpty() {
        return scope.isEmpty() && date == null;
    }

    /** The entity's scope values and then its date, each null if the entity has none. */
    List<@Nullable Object> read(Object entity, OrmSession session, ZoneId zone) {
        List<@Nullable Object> values = new ArrayList<>();
        for (PropertyPath path : scope) {
            Object value = path.read(entity, session);
            values.add(value == null ? null : value instanceof Enum<?> constant ? constant.name() : value.toString());
        }
        if (date != null) {
            values.add(date.read(entity, session) instanceof TemporalAccessor time ? dayOf(time, zone) : null);
        }
        return values;
    }

    /** An instant's day is taken in the tag's zone. Its own offset is ignored, since most databases don't store it. */
    private static LocalDate dayOf(TemporalAccessor time, ZoneId zone) {
        return LOCAL_TYPES.contains(time.getClass())
                ? LocalDate.from(time)
                : LocalDate.ofInstant(Instant.from(time), zone);
    }

    /** The view of the series for the values that {@link #read} gave. A scope's own zone decides the day of an instant. */
    IdSeries select(IdSeries series, Series tag, Object entity, OrmSession session, List<@Nullable Object> values) {
        String[] parts = new String[scope.size()];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = (String) require(values.get(i), "scope", scope.get(i));
        }
        IdSeries scoped = scope.isEmpty() ? series : series.in(parts);
        if (date == null) {
            return scoped;
        }
        LocalDate day = (LocalDate) require(values.get(parts.length), "date", date);
        if (tag.scopeFormats()
                && INSTANT_TYPES.contains(date.type())
                && date.read(entity, session) instanceof TemporalAccessor time) {
            day = dayOf(time, scoped.currentFormat().zone().orElse(tag.zone()));
        }
        return scoped.on(day);
    }

    private Object require(@Nullable Object value, String attribute, PropertyPath path) {
        if (value == null) {
            throw member.unfilled(
                    "its " + attribute + " " + quote(path.text()) + " is null", "Set it before the entity is saved.");
        }
        return value;
    }
}
