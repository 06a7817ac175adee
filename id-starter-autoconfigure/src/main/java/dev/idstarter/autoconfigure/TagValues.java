package dev.idstarter.autoconfigure;

import static dev.idstarter.internal.Text.property;

import dev.idstarter.autoconfigure.WrittenTags.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.boot.origin.PropertySourceOrigin;

/** What one property source says of the tags: what Boot finds in it, and the keys whose spelling Boot loses. */
final class TagValues {

    private final ConfigurationPropertySource source;

    /** Whether the source has nothing of ours, so that it needn't be asked for each tag. */
    private final boolean silent;

    private final Map<String, Map<String, Value>> spelt = new HashMap<>();
    private final Map<String, String> tagOfKey = new HashMap<>();

    TagValues(ConfigurationPropertySource source) {
        this.source = source;
        this.silent = Stream.of("id-starter", "id.starter")
                .allMatch(block -> source.containsDescendantOf(ConfigurationPropertyName.of(block))
                        == ConfigurationPropertyState.ABSENT);
    }

    ConfigurationPropertySource source() {
        return source;
    }

    void add(String tag, String property, Value value) {
        spelt.computeIfAbsent(tag, name -> new LinkedHashMap<>()).putIfAbsent(property, value);
        tagOfKey.put(value.key(), tag);
    }

    /** The property's value, or the elements of its list, by name. Empty if this source does not set it. */
    Map<String, Value> of(String tag, String property) {
        if (silent && spelt.isEmpty()) {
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
