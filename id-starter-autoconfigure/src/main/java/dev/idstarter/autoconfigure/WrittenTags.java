package dev.idstarter.autoconfigure;

import static dev.idstarter.autoconfigure.PropertyNames.loose;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Finds the tags and their raw values in the property sources, and refuses keys that mean nothing.
 *
 * <p>Boot's binding of a map is not used for this: it mixes up {@code order_no} and {@code orderno}, drops dotted keys,
 * and turns an environment variable into a second tag with a counter of its own.
 */
final class WrittenTags {

    /**
     * A value as its source has it.
     *
     * @param where the key and its origin, for messages
     */
    record Value(Object raw, String where) {}

    private static final Pattern OWN_KEY = Pattern.compile("(?is)id[-_]?starter\\.(.+)");
    private static final Pattern TAG_KEY = Pattern.compile("(?is)tags(?:\\.?\\[(.+?)]|\\.([^.]+))(?:\\.(.+)|(\\[.*))?");
    private static final Pattern TAG_VARIABLE = Pattern.compile("(?i)ID_?STARTER_TAGS_(.+)");

    private final Map<String, Map<String, Value>> tags = new LinkedHashMap<>();
    private final Map<String, String> byLooseName = new HashMap<>();

    private WrittenTags() {}

    /** Each tag's values by property, with the source of highest precedence winning. */
    static Map<String, Map<String, Value>> in(ConfigurableEnvironment environment) {
        List<PropertySource<?>> sources =
                environment.getPropertySources().stream().toList();
        WrittenTags written = new WrittenTags();
        // Names first: a variable can only be matched to a tag whose true spelling is known.
        sources.forEach(source -> written.read(source, false));
        written.tags.values().forEach(Map::clear);
        sources.forEach(source -> written.read(source, true));
        return written.tags;
    }

    private void read(PropertySource<?> source, boolean withVariables) {
        if (!(source instanceof EnumerablePropertySource<?> listed)) {
            return;
        }
        for (String key : listed.getPropertyNames()) {
            Matcher own = OWN_KEY.matcher(key);
            Matcher variable = TAG_VARIABLE.matcher(key);
            if (own.matches()) {
                readKey(own.group(1), value(source, key));
            } else if (withVariables && source instanceof SystemEnvironmentPropertySource && variable.matches()) {
                readVariable(variable.group(1), value(source, key));
            }
        }
    }

    private static Value value(PropertySource<?> source, String key) {
        Object raw = source.getProperty(key);
        Origin origin = OriginLookup.getOrigin(source, key);
        return new Value(raw == null ? "" : raw, quote(key) + " in " + (origin != null ? origin : source.getName()));
    }

    private void readKey(String key, Value value) {
        Matcher match = TAG_KEY.matcher(key);
        if (!match.matches()) {
            boolean section = key.matches("(?i)tags|jdbc|redis|web") && isBlank(value);
            if (!section && !key.matches("(?is)web\\..+") && PropertyNames.SHARED.find(key) == null) {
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
        Map<String, Value> values = declare(tag, value);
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
        values.putIfAbsent(property, value);
    }

    private static boolean isBlank(Value value) {
        return value.raw() instanceof Map<?, ?> map
                ? map.isEmpty()
                : value.raw().toString().isBlank();
    }

    private static SetupException notAMap(Value value) {
        return new SetupException(
                "id-starter.tags is written as a list or a value (" + value.where() + ").",
                "Write it as a map, with one key per tag and no dashes before them.");
    }

    private static SetupException unknown(String tag, String written, Value value) {
        int dot = written.lastIndexOf('.');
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

    private Map<String, Value> declare(String tag, Value value) {
        TagNames.check(tag, value.where());
        String other = byLooseName.putIfAbsent(loose(tag), tag);
        if (other != null && !other.equals(tag)) {
            throw new SetupException(
                    "The tags " + quote(other) + " and " + quote(tag) + " (" + value.where()
                            + ") differ only in case or separators, so a setting could be meant for either.",
                    "Spell them alike if they are one tag; otherwise rename one.");
        }
        return tags.computeIfAbsent(tag, name -> new LinkedHashMap<>());
    }

    /** {@code rest} is the tag and the property, each with or without underscores between its words. */
    private void readVariable(String rest, Value value) {
        String undeclared = null;
        String itsProperty = null;
        for (int cut = rest.indexOf('_'); cut > 0; cut = rest.indexOf('_', cut + 1)) {
            String property = PropertyNames.OF_TAG.find(rest.substring(cut + 1));
            String tag = byLooseName.get(loose(rest.substring(0, cut)));
            if (property != null && tag != null) {
                declare(tag, value).putIfAbsent(property, value);
                return;
            }
            if (property != null && undeclared == null) {
                undeclared = rest.substring(0, cut);
                itsProperty = property;
            }
        }
        declareByVariable(undeclared, itsProperty, rest, value);
    }

    private void declareByVariable(@Nullable String tag, @Nullable String property, String rest, Value value) {
        if (tag == null || property == null) {
            throw PropertyNames.OF_TAG.unknown("A tag", rest.substring(rest.lastIndexOf('_') + 1), value.where());
        }
        if (tag.contains("_")) {
            throw new SetupException(
                    "The variable " + value.where() + " matches no configured tag, and does not show how a new tag "
                            + quote(tag) + " is spelt.",
                    "List the tag in application.yml; the variable then overrides its " + property + ".");
        }
        declare(tag.toLowerCase(Locale.ROOT), value).putIfAbsent(property, value);
    }
}
