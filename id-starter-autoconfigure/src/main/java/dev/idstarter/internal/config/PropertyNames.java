package dev.idstarter.internal.config;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import java.lang.reflect.RecordComponent;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.PropertyMatches;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.util.StringUtils;

/**
 * The properties of a record and of its nested records, by their dashed names. Finds them by any spelling that Boot
 * accepts.
 */
record PropertyNames(Map<String, RecordComponent> components) {

    static final PropertyNames OF_TAG = of(TagProperties.class);
    static final PropertyNames SHARED = of(IdStarterProperties.class);

    static PropertyNames of(Class<?> type) {
        Map<String, RecordComponent> components = new LinkedHashMap<>();
        for (RecordComponent component : type.getRecordComponents()) {
            String name = DataObjectPropertyName.toDashedForm(component.getName());
            if (component.getType().isRecord()) {
                of(component.getType())
                        .components
                        .forEach((inner, nested) -> components.put(name + "." + inner, nested));
            } else {
                components.put(name, component);
            }
        }
        return new PropertyNames(Collections.unmodifiableMap(components));
    }

    Set<String> names() {
        return components.keySet();
    }

    /** A name without case and separators, which is all that an environment variable keeps of it. */
    static String loose(String name) {
        return StringUtils.deleteAny(name.toLowerCase(Locale.ROOT), "-_.");
    }

    /** The property that a key names, with its index if it is an element of a list. */
    @Nullable
    String find(String written) {
        if (components.containsKey(written)) {
            return written;
        }
        String name = written.replaceFirst("\\[\\d+]$", "");
        return find(name, written.substring(name.length()), "-_");
    }

    /**
     * As {@link #find}, for an environment variable, in which an underscore also stands for a dot or comes before an
     * index.
     */
    @Nullable
    String findVariable(String written) {
        String name = written.replaceFirst("_\\d+_?$", "");
        String index = written.substring(name.length()).replace("_", "");
        return find(name, index.isEmpty() ? "" : "[" + index + "]", "-_.");
    }

    private @Nullable String find(String written, String index, String ignored) {
        String wanted = StringUtils.deleteAny(written.toLowerCase(Locale.ROOT), ignored);
        return components.entrySet().stream()
                .filter(property -> index.isEmpty() || property.getValue().getType() == List.class)
                .filter(property ->
                        StringUtils.deleteAny(property.getKey(), ignored).equals(wanted))
                .findFirst()
                .map(property -> property.getKey() + index)
                .orElse(null);
    }

    /**
     * The refusal of an unknown property, which suggests the most similar name.
     *
     * @param subject completes "... has no property"
     */
    SetupException unknown(String subject, String written, String where) {
        String nearest = IntStream.rangeClosed(0, PropertyMatches.DEFAULT_MAX_DISTANCE)
                .boxed()
                .flatMap(distance -> similarTo(written, distance))
                .findFirst()
                .map(name -> "Did you mean " + name + "? ")
                .orElse("");
        return new SetupException(
                subject + " has no property " + quote(written) + " (" + where + ").",
                nearest + "The properties are: " + String.join(", ", names()) + ".");
    }

    /** Compares the last parts of the names only, so that a property in the wrong section is found too. */
    private Stream<String> similarTo(String written, int distance) {
        String field = loose(written.substring(written.lastIndexOf('.') + 1));
        return components.entrySet().stream()
                .filter(property -> List.of(PropertyMatches.forField(
                                        field, property.getValue().getDeclaringRecord(), distance)
                                .getPossibleMatches())
                        .contains(property.getValue().getName()))
                .map(Map.Entry::getKey);
    }
}
