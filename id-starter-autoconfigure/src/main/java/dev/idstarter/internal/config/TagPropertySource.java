package dev.idstarter.internal.config;

import static dev.idstarter.internal.Text.property;

import dev.idstarter.internal.config.TagKeyScanner.RawValue;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.origin.PropertySourceOrigin;

/**
 * The tags' values in one property source: those that Boot finds, and those whose exact keys {@link TagKeyScanner} has
 * added.
 */
final class TagPropertySource {

    private final ConfigurationPropertySource source;

    private final Map<String, Map<String, RawValue>> exactKeys = new HashMap<>();
    private final Map<String, String> tagOfKey = new HashMap<>();

    TagPropertySource(ConfigurationPropertySource source) {
        this.source = source;
    }

    ConfigurationPropertySource source() {
        return source;
    }

    void add(String tag, String property, RawValue value) {
        exactKeys.computeIfAbsent(tag, name -> new LinkedHashMap<>()).putIfAbsent(property, value);
        tagOfKey.put(value.key(), tag);
    }

    /** The property's value, or the elements of its list, by name. Empty if this source does not set it. */
    Map<String, RawValue> of(String tag, String property) {

        Map<String, RawValue> values = new LinkedHashMap<>();
        RawValue value = bound(tag, property);
        if (value != null) {
            values.put(property, value);
        }
        for (int i = 0; (value = bound(tag, property + "[" + i + "]")) != null; i++) {
            values.put(property + "[" + i + "]", value);
        }
        exactKeys.getOrDefault(tag, Map.of()).forEach((name, written) -> {
            if (name.equals(property) || name.startsWith(property + "[")) {
                values.putIfAbsent(name, written);
            }
        });
        return values;
    }

    private @Nullable RawValue bound(String tag, String name) {
        ConfigurationProperty found =
                source.getConfigurationProperty(ConfigurationPropertyName.adapt(property(tag, name), '.'));
        if (found == null) {
            return null;
        }
        String key = found.getOrigin() instanceof PropertySourceOrigin origin
                ? origin.getPropertyName()
                : property(tag, name);
        RawValue exact = exactKeys.getOrDefault(tag, Map.of()).get(name);
        if (exact != null && exact.key().equals(key)) {
            return exact;
        }
        // Boot compares names by their ASCII letters and digits alone, so it may answer with another tag's key.
        return tag.equals(tagOfKey.getOrDefault(key, tag))
                ? new RawValue(found.getValue(), key, String.valueOf(found.getOrigin()))
                : null;
    }
}
