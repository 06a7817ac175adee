package dev.idstarter.internal.config;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.ResolvableType;

/** Binds one tag's values after another. The defaults are bound once, and of each tag only what it sets. */
final class TagBinder {

    private record Property(
            String name, Bindable<Object> type, @Nullable Object byDefault) {}

    private final List<ConfigurationPropertySource> current =
            new ArrayList<>(List.of(new MapConfigurationPropertySource()));
    private final Binder binder = new Binder(current);
    private final List<Property> properties = new ArrayList<>();

    TagBinder() {
        DirectFieldAccessor defaults = new DirectFieldAccessor(binder.bindOrCreate("tag", TagProperties.class));
        for (RecordComponent component : TagProperties.class.getRecordComponents()) {
            properties.add(new Property(
                    DataObjectPropertyName.toDashedForm(component.getName()),
                    Bindable.of(ResolvableType.forType(component.getGenericType())),
                    defaults.getPropertyValue(component.getName())));
        }
    }

    TagProperties bind(Map<String, String> values, BindHandler handler) {
        current.set(0, new MapConfigurationPropertySource(values));
        Set<String> written = values.keySet().stream()
                .map(name -> PropertyNames.unindexed(name).split("\\.", 2)[0])
                .collect(Collectors.toSet());
        return BeanUtils.instantiateClass(
                BeanUtils.getResolvableConstructor(TagProperties.class),
                properties.stream()
                        .map(property -> written.contains(property.name())
                                ? binder.bind(property.name(), property.type(), handler)
                                        .orElse(property.byDefault())
                                : property.byDefault())
                        .toArray());
    }
}
