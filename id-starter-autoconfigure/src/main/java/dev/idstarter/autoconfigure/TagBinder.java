package dev.idstarter.autoconfigure;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** Binds one tag's values after another. They share a binder, which then inspects the record only once. */
final class TagBinder {

    private final List<ConfigurationPropertySource> current =
            new ArrayList<>(List.of(new MapConfigurationPropertySource()));
    private final Binder binder = new Binder(current);

    TagProperties bind(Map<String, String> values, BindHandler handler) {
        Map<String, String> named = new HashMap<>();
        values.forEach((name, value) -> named.put("tag." + name, value));
        current.set(0, new MapConfigurationPropertySource(named));
        return binder.bindOrCreate("tag", Bindable.of(TagProperties.class), handler);
    }
}
