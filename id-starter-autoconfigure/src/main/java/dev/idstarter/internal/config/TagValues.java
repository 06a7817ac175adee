package dev.idstarter.internal.config;

import static dev.idstarter.internal.Text.property;

import dev.idstarter.internal.config.WrittenTags.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.origin.PropertySourceOrigin;

/** What one property source says of the tags: what Boot finds in it, and the keys whose spelling Boot loses. */
final class TagValues {

    private final ConfigurationPropertySource source;

    /** The properties that the source may have for some tag. It needn't be asked for the others, tag by tag. */
    private final Set<String> mentioned;

    private final Map<String, Map<String, Value>> spelt = new HashMap<>();
    private final Map<String, String> tagOfKey = new HashMap<>();

    TagValues(ConfigurationPropertySource source) {
        this.source = source;
        this.mentioned = new HashSet<>(PropertyNames.OF_TAG.names());
        if (source instanceof IterableConfigurationPropertySource listed) {
            String keys = listed.stream()
                    .map(name -> PropertyNames.loose(name.toString()))
                    .filter(name -> name.contains("idstarter"))
                    .collect(Collectors.joining("\n"));
            mentioned.removeIf(property -> !keys.contains(PropertyNames.loose(property)));
        }
    }

    ConfigurationPropertySource source() {
        return source;
    }

    void add(String tag, String property, Value value) {
        spelt.computeIfAbsent(tag, name -> new LinkedHashMap<>()).putIfAbsent(property, value);
        tagOfKey.put(value.key(), tag);
        mentioned.add(PropertyNames.unindexed(property));
    }

    /** The property's value, or the elements of its list, by name. Empty if this source does not set it. */
    Map<String, Value> of(String tag, String property) {
        if (!mentioned.contains(property)) {
            return Map.of();
        }
        Map<String, Value> values = new LinkedHashMap<>();
        Value value = bound(tag, property);
        if (value != null) {
            values.put(property, value);
        }
        for (int i = 0; (value = bound(tag, property + "[" + i + "]")) != null; i++) {
            values.put(property + "[" + i + "]", value);
        }
        spelt.getOrDefault(tag, Map.of()).forEach((name, written) -> {
            if (name.equals(property) || name.startsWith(property + "[")) {
                values.putIfAbsent(name, written);
            }
        });
        return values;
    }

    private @Nullable Value bound(String tag, String name) {
        ConfigurationProperty found =
                source.getConfigurationProperty(ConfigurationPropertyName.adapt(property(tag, name), '.'));
        if (found == null) {
            return null;
        }
        String key = found.getOrigin() instanceof PropertySourceOrigin origin
                ? origin.getPropertyName()
                : property(tag, name);
        Value asSpelt = spelt.getOrDefault(tag, Map.of()).get(name);
        if (asSpelt != null && asSpelt.key().equals(key)) {
            return asSpelt;
        }
        // Boot compares names by their ASCII letters and digits alone, so it may answer with another tag's key.
        return tag.equals(tagOfKey.getOrDefault(key, tag))
                ? new Value(found.getValue(), key, String.valueOf(found.getOrigin()))
                : null;
    }
}
