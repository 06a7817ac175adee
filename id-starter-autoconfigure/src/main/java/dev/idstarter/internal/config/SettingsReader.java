package dev.idstarter.internal.config;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.config.IdStarterProperties.SegmentLayout;
import dev.idstarter.internal.jdbc.schema.JdbcSettings;
import dev.idstarter.internal.jdbc.schema.TableKind;
import dev.idstarter.internal.registry.TagSpec;
import dev.idstarter.internal.remote.RemoteSettings;
import dev.idstarter.internal.strategy.series.SeriesStrategy;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.core.env.ConfigurableEnvironment;

/** Binds and checks the whole configuration, before any store is touched. */
public final class SettingsReader {

    private final Mistakes mistakes = new Mistakes();

    private SettingsReader() {}

    public static Settings read(ConfigurableEnvironment environment) {
        SettingsReader reader = new SettingsReader();
        try (TagKeyScanner written = new TagKeyScanner(environment, reader.mistakes)) {
            return reader.settings(environment, written);
        }
    }

    /** A tag as far as its bean definition needs it. */
    public record ListedTag(String name, boolean series) {}

    /** Lists the tags without binding their values, whose placeholders may not be resolvable yet. */
    public static List<ListedTag> listTags(ConfigurableEnvironment environment) {
        Mistakes mistakes = new Mistakes();
        try (TagKeyScanner written = new TagKeyScanner(environment, mistakes)) {
            if (!mistakes.isEmpty()) {
                // Refuses now, with the values' mistakes too, before a missing bean can hide the cause.
                read(environment);
            }
            return written.names().stream()
                    .map(tag -> new ListedTag(
                            tag, isSeries(written.valuesOf(tag, "strategy").get("strategy"), environment)))
                    .toList();
        }
    }

    private static boolean isSeries(TagKeyScanner.@Nullable RawValue strategy, ConfigurableEnvironment environment) {
        return strategy != null
                && PropertyNames.loose(environment
                                .resolvePlaceholders(strategy.raw().toString())
                                .strip())
                        .equals(SeriesStrategy.NAME);
    }

    private Settings settings(ConfigurableEnvironment environment, TagKeyScanner written) {
        IdStarterProperties shared = Binder.get(environment)
                .bindOrCreate(
                        "id-starter", Bindable.of(IdStarterProperties.class), new LenientBinding(this::unreadable));
        requireBetween("timeout", shared.timeout(), Duration.ofMillis(10), Duration.ofHours(1), "10ms to 1h");
        if (shared.startupTimeout() != null) {
            requireBetween(
                    "startup-timeout",
                    shared.startupTimeout(),
                    Duration.ofMillis(10),
                    Duration.ofDays(1),
                    "10ms to 1d");
        }
        requireBetween("max-clock-skew", shared.maxClockSkew(), Duration.ZERO, Duration.ofDays(36_500), "0 to 36500d");
        if (!shared.verifyInterval().isZero()) {
            requireBetween(
                    "verify-interval",
                    shared.verifyInterval(),
                    Duration.ofMillis(10),
                    Duration.ofDays(1),
                    "10ms to 1d, or 0");
        }
        if (!shared.redis().keyPrefix().matches("[^{}\\p{C}]{0,128}")) {
            mistakes.add(
                    new SetupException(
                            "id-starter.redis.key-prefix is "
                                    + quote(shared.redis().keyPrefix()) + ".",
                            "Use at most 128 characters, without control characters and without braces, which choose the slot."));
        }
        String restored = shared.restored();
        if (restored != null && !restored.strip().matches("\\P{C}{0,100}")) {
            mistakes.add(new SetupException(
                    "id-starter.restored is " + quote(restored) + ".",
                    "Use a label of at most 100 visible characters, such as the date of the restore."));
        }
        Map<String, TagSpec> tags = new LinkedHashMap<>();
        PropertySourcesPlaceholdersResolver placeholders = new PropertySourcesPlaceholdersResolver(environment);

        for (String tag : written.names()) {
            new TagReader(tag, written.valuesOf(tag), placeholders, mistakes)
                    .check(shared.zone(), shared.createMissing())
                    .ifPresent(config -> tags.put(tag, config));
        }
        JdbcSettings tables = tables(shared.jdbc());
        mistakes.check(() -> remote(shared));
        mistakes.throwIfAny();
        String warning = written.warning(shared.discoverTags() || shared.publicIdKey() != null);
        if (warning != null) {
            LogFactory.getLog(SettingsReader.class).warn(warning);
        }
        return new Settings(shared, tables, remote(shared), Collections.unmodifiableMap(tags));
    }

    private static RemoteSettings remote(IdStarterProperties shared) {
        return RemoteSettings.of(
                Objects.requireNonNullElse(shared.remote().urls(), List.of()),
                Objects.requireNonNullElse(shared.remote().headers(), Map.of()));
    }

    private void unreadable(LenientBinding.Failure failure) {
        if (failure.name().startsWith("id-starter.remote.")) {
            // The value and the cause are left out, because they may hold a credential.
            mistakes.add(new SetupException(
                    "The value of " + failure.name() + " can't be read.",
                    "Write urls as a list, and headers as a map with one name and its value on each line."));
            return;
        }
        ConfigurationProperty property = failure.property();
        SetupException mistake = Mistakes.unreadable(
                failure.name(), property == null ? null : property.getValue(), failure.type(), failure.cause());
        mistakes.add(property == null ? mistake : Mistakes.located(mistake, String.valueOf(property.getOrigin())));
    }

    private void requireBetween(String name, Duration value, Duration least, Duration most, String range) {
        if (value.compareTo(least) < 0 || value.compareTo(most) > 0) {
            mistakes.add(new SetupException(
                    "id-starter." + name + " is " + value.toMillis() + " ms, which is out of range.",
                    "Set it to " + range + ". A number without a unit means milliseconds."));
        }
    }

    private JdbcSettings tables(IdStarterProperties.Jdbc jdbc) {
        boolean leaf = jdbc.segmentLayout() == SegmentLayout.LEAF;
        Map<TableKind, String> tables = new EnumMap<>(Map.of(
                TableKind.SEGMENT,
                Objects.requireNonNullElse(jdbc.segmentTable(), leaf ? "leaf_alloc" : "leafsegment"),
                TableKind.SEQUENCE,
                jdbc.sequenceTable(),
                TableKind.STATE,
                jdbc.stateTable(),
                TableKind.SERIES,
                Objects.requireNonNullElse(jdbc.seriesTable(), namedAfter(jdbc.stateTable(), "id_series")),
                TableKind.SERIES_FORMAT,
                Objects.requireNonNullElse(jdbc.seriesFormatTable(), namedAfter(jdbc.stateTable(), "id_series_format")),
                TableKind.WORKER,
                Objects.requireNonNullElse(jdbc.workerTable(), namedAfter(jdbc.stateTable(), "id_worker")),
                TableKind.DETAIL,
                Objects.requireNonNullElse(jdbc.detailTable(), namedAfter(jdbc.stateTable(), "id_tag_detail"))));
        tables.replaceAll((kind, name) -> table(kind.property(), name));
        return new JdbcSettings(leaf, jdbc.initializeSchema(), tables);
    }

    /**
     * A table's default name follows the state table's, so that applications with separate state tables share no other
     * table.
     */
    private static String namedAfter(String stateTable, String usual) {
        String state = stateTable.strip().replaceAll("[^\\w.]", "");
        return state.matches("(?i)(.*\\.)?id_tag_state")
                ? state.replaceFirst("[^.]+$", usual)
                : state + usual.substring(usual.lastIndexOf('_'));
    }

    private String table(String property, String written) {
        String name = written.strip();
        if (!name.matches("([A-Za-z_]\\w{0,63}\\.)?[A-Za-z_]\\w{0,63}")) {
            mistakes.add(new SetupException(
                    "id-starter.jdbc." + property + " is " + quote(name) + ", which is not a plain table name.",
                    "Use letters, digits and underscores, optionally after a schema and a dot, without quotes."));
        }
        return name;
    }
}
