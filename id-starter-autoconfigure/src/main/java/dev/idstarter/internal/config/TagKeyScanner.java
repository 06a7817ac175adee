package dev.idstarter.internal.config;

import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.config.PropertyNames.loose;

import dev.idstarter.internal.SetupException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyCaching;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Scans the environment's keys for the tags' names and values, and refuses each key below {@code id-starter} that is no
 * property.
 *
 * <p>Boot's binding of a map is not used for the names: it mixes up {@code order_no} and {@code orderno}, drops dotted
 * keys, and turns an environment variable into a second tag with a counter of its own.
 */
final class TagKeyScanner implements AutoCloseable {

    /** A value as its source has it, which shows whether YAML has made a boolean or a number of it. */
    record RawValue(Object raw, String key, String origin) {

        String where() {
            return quote(key) + " in " + origin;
        }
    }

    private static final Pattern MISPLACED =
            Pattern.compile("(?is)spring\\.id[-_]?starter\\..+|.+\\.id-starter\\.tags\\..+");
    private static final Pattern OWN_KEY = Pattern.compile("(?is)id[-_]?starter\\.(.+)");
    private static final Pattern TAG_KEY = Pattern.compile("(?is)tags(?:\\.?\\[(.+?)]|\\.([^.]+))(?:\\.(.+)|(\\[.*))?");
    private static final Pattern TAG_VARIABLE = Pattern.compile("(?i)(.+_)?(ID_?STARTER_TAGS_(.+))");

    private final Set<String> tags = new LinkedHashSet<>();
    private final Map<String, String> byLooseName = new HashMap<>();
    private final List<TagPropertySource> sources = new ArrayList<>();
    /**
     * Turns on Boot's cache while the scanner is open. Otherwise Boot lists a source's keys again for every value that
     * it is asked for.
     */
    private final ConfigurationPropertyCaching.CacheOverride cached;

    private @Nullable String firstOwnKey;
    private @Nullable String misplaced;

    TagKeyScanner(ConfigurableEnvironment environment, Mistakes mistakes) {
        Iterable<ConfigurationPropertySource> all = ConfigurationPropertySources.get(environment);
        cached = ConfigurationPropertyCaching.get(all).override();
        all.forEach(source -> sources.add(new TagPropertySource(source)));
        // Keys first: a variable can only be matched to a tag whose true spelling is known.
        sources.forEach(source -> readKeys(source, mistakes));
        sources.forEach(source -> readVariables(source, mistakes));
    }

    Set<String> names() {
        return tags;
    }

    /** A tag's values by property. As in Boot, the first source that sets a property gives all of it, even a list. */
    Map<String, RawValue> valuesOf(String tag) {
        Map<String, RawValue> values = new LinkedHashMap<>();
        PropertyNames.OF_TAG.names().forEach(property -> values.putAll(valuesOf(tag, property)));
        return values;
    }

    Map<String, RawValue> valuesOf(String tag, String property) {
        for (TagPropertySource source : sources) {
            Map<String, RawValue> found = source.of(tag, property);
            if (!found.isEmpty()) {
                return found;
            }
        }
        return Map.of();
    }

    /** A warning if the configuration is misplaced or lists no tags; otherwise null. */
    @Nullable
    String warning(boolean discoversTags) {
        if (misplaced != null) {
            return "The id-starter block is nested under another key, so it is ignored (" + misplaced
                    + "). Move id-starter to the top level.";
        }
        return firstOwnKey == null || discoversTags || !tags.isEmpty()
                ? null
                : "The id-starter block lists no tags, so there is no generator (" + firstOwnKey
                        + "). List them under id-starter.tags.";
    }

    @Override
    public void close() {
        cached.close();
    }

    private void readKeys(TagPropertySource source, Mistakes mistakes) {
        if (source.source() instanceof IterableConfigurationPropertySource
                && source.source().getUnderlyingSource() instanceof EnumerablePropertySource<?> listed) {
            for (String key : listed.getPropertyNames()) {
                Matcher own = OWN_KEY.matcher(key);
                if (own.matches()) {
                    RawValue value = value(listed, key);
                    firstOwnKey = firstOwnKey != null ? firstOwnKey : value.where();
                    mistakes.check(() -> readKey(source, own.group(1), value));
                } else if (misplaced == null && MISPLACED.matcher(key).matches()) {
                    misplaced = value(listed, key).where();
                }
            }
        }
    }

    /**
     * A variable with text before {@code ID_STARTER} counts only if Boot finds it, because only Boot knows the
     * environment prefix.
     */
    private void readVariables(TagPropertySource source, Mistakes mistakes) {
        if (!(source.source().getUnderlyingSource() instanceof SystemEnvironmentPropertySource variables)) {
            return;
        }
        Arrays.stream(variables.getPropertyNames())
                .map(TAG_VARIABLE::matcher)
                .filter(Matcher::matches)
                .sorted(Comparator.comparing(variable -> variable.group(1) == null))
                .forEach(variable -> {
                    RawValue value = variable.group(1) == null
                            ? value(variables, variable.group())
                            : prefixed(source, variable.group(), variable.group(2));
                    if (value != null) {
                        mistakes.check(() -> readVariable(source, variable.group(3), value));
                    }
                });
    }

    private static @Nullable RawValue prefixed(TagPropertySource source, String key, String withoutPrefix) {
        ConfigurationProperty found = source.source()
                .getConfigurationProperty(ConfigurationPropertyName.adapt(withoutPrefix.toLowerCase(Locale.ROOT), '_'));
        return found == null ? null : new RawValue(found.getValue(), key, String.valueOf(found.getOrigin()));
    }

    private static RawValue value(PropertySource<?> source, String key) {
        Object raw = source.getProperty(key);
        Origin origin = OriginLookup.getOrigin(source, key);
        return new RawValue(raw == null ? "" : raw, key, origin != null ? origin.toString() : source.getName());
    }

    private void readKey(TagPropertySource source, String key, RawValue value) {
        Matcher match = TAG_KEY.matcher(key);
        if (!match.matches()) {
            boolean section = key.matches("(?i)tags|jdbc|redis|remote|web") && isBlank(value);
            if (!section
                    && !key.matches("(?is)web\\..+|remote\\.headers[.\\[].+")
                    && PropertyNames.SHARED.find(key) == null) {
                throw key.equalsIgnoreCase("tags")
                        ? notAMap(value)
                        : PropertyNames.SHARED.unknown("id-starter", key, value.where());
            }
            return;
        }
        String tag = match.group(1) != null ? match.group(1) : match.group(2);
        String written = match.group(3) != null ? match.group(3) : match.group(4);
        if (match.group(1) != null && tag.equals("0")) {
            throw notAMap(value);
        }
        declare(tag, value);
        if (written == null) {
            if (!isBlank(value)) {
                throw new SetupException(
                        "Tag " + quote(tag) + " has a value instead of properties (" + value.where() + ").",
                        "Put its properties below it, such as step: 5000, or leave it empty.");
            }
            return;
        }
        String property = PropertyNames.OF_TAG.find(written);
        if (property == null) {
            throw unknown(tag, written, value);
        }
        source.add(tag, property, value);
    }

    private static boolean isBlank(RawValue value) {
        return value.raw() instanceof Map<?, ?> map
                ? map.isEmpty()
                : value.raw().toString().isBlank();
    }

    private static SetupException notAMap(RawValue value) {
        return new SetupException(
                "id-starter.tags is written as a list or a value (" + value.where() + ").",
                "Write it as a map, with one key per tag and no dashes before them.");
    }

    private static SetupException unknown(String tag, String written, RawValue value) {
        int dot = written.lastIndexOf('.');
        if (dot > 0 && isBlank(value) && PropertyNames.OF_TAG.find(written.substring(0, dot)) != null) {
            return new SetupException(
                    "Tag " + quote(tag) + " has a value in braces, which YAML has read as a map (" + value.where()
                            + ").",
                    "Put the value in quotes.");
        }
        if (dot > 0 && PropertyNames.OF_TAG.find(written.substring(dot + 1)) != null) {
            String dotted = tag + "." + written.substring(0, dot);
            return new SetupException(
                    "Tag " + quote(tag) + " has no property " + quote(written) + " (" + value.where() + ").",
                    "If the tag is " + quote(dotted) + ", write its key as \"[" + dotted
                            + "]\", in brackets because of the dot. Otherwise check the indentation.");
        }
        SetupException unknown = PropertyNames.OF_TAG.unknown("Tag " + quote(tag), written, value.where());
        return new SetupException(
                unknown.problem(), unknown.fix() + " A tag with a dot in its name is written \"[a.b]\".");
    }

    private String declare(String tag, RawValue value) {
        TagNames.check(tag, value.where());
        String other = byLooseName.putIfAbsent(loose(tag), tag);
        if (other != null && !other.equals(tag)) {
            throw new SetupException(
                    "The tags " + quote(other) + " and " + quote(tag) + " (" + value.where()
                            + ") differ only in case or separators, so a setting could be meant for either.",
                    "Spell them alike if they are one tag; otherwise rename one.");
        }
        tags.add(tag);
        return tag;
    }

    /** {@code rest} is the tag and the property, each with or without underscores between its words. */
    private void readVariable(TagPropertySource source, String rest, RawValue value) {
        String undeclared = null;
        String itsProperty = null;
        for (int cut = rest.indexOf('_'); cut > 0; cut = rest.indexOf('_', cut + 1)) {
            String property = PropertyNames.OF_TAG.findVariable(rest.substring(cut + 1));
            String tag = byLooseName.get(loose(rest.substring(0, cut)));
            if (property != null && tag != null) {
                source.add(tag, property, value);
                return;
            }
            if (property != null && undeclared == null) {
                undeclared = rest.substring(0, cut);
                itsProperty = property;
            }
        }
        declareByVariable(source, undeclared, itsProperty, rest, value);
    }

    private void declareByVariable(
            TagPropertySource source, @Nullable String tag, @Nullable String property, String rest, RawValue value) {
        if (tag == null || property == null) {
            throw PropertyNames.OF_TAG.unknown("A tag", rest.substring(rest.lastIndexOf('_') + 1), value.where());
        }
        if (tag.contains("_")) {
            throw new SetupException(
                    "The variable " + value.where() + " matches no configured tag, and does not show how a new tag "
                            + quote(tag) + " is spelt.",
                    "List the tag in application.yml; the variable then overrides its " + property + ".");
        }
        source.add(declare(tag.toLowerCase(Locale.ROOT), value), property, value);
    }
}
