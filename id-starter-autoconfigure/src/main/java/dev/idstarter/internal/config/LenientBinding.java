package dev.idstarter.internal.config;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;

/** Reports a value that can't be converted and binds its default instead, so that the other values are still checked. */
record LenientBinding(Consumer<Failure> report) implements BindHandler {

    record Failure(String name, @Nullable ConfigurationProperty property, Class<?> type, Exception cause) {}

    @Override
    public @Nullable Object onFailure(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error) {
        report.accept(new Failure(
                name.toString(),
                context.getConfigurationProperty(),
                target.getType().toClass(),
                error));
        return null;
    }
}
