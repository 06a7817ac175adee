package dev.idstarter.autoconfigure;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;

/** The properties of a record, in their dashed form, found by any spelling that Boot accepts. */
record PropertyNames(List<String> names) {

    static final PropertyNames OF_TAG = of(TagProperties.class);
    static final PropertyNames SHARED = of(IdStarterProperties.class);

    private static PropertyNames of(Class<?> type) {
        List<String> names = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            String name = DataObjectPropertyName.toDashedForm(component.getName());
            if (component.getType().isRecord()) {
                of(component.getType()).names().forEach(nested -> names.add(name + "." + nested));
            } else {
                names.add(name);
            }
        }
        return new PropertyNames(List.copyOf(names));
    }

    /** A name without case and separators, which is all that an environment variable keeps of it. */
    static String loose(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[-_.]", "");
    }

    @Nullable
    String find(String written) {
        String wanted = written.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
        return names.stream()
                .filter(name -> name.replace("-", "").equals(wanted))
                .findFirst()
                .orElse(null);
    }

    /**
     * Refuses a name, and suggests the nearest.
     *
     * @param subject completes "... has no property"
     */
    SetupException unknown(String subject, String written, String where) {
        String nearest = names.stream()
                .min(Comparator.comparingInt(name -> distance(loose(name), loose(written))))
                .filter(name -> distance(loose(name), loose(written)) <= 2)
                .map(name -> "Did you mean " + name + "? ")
                .orElse("");
        return new SetupException(
                subject + " has no property " + quote(written) + " (" + where + ").",
                nearest + "The properties are: " + String.join(", ", names) + ".");
    }

    private static int distance(String a, String b) {
        int[] row = new int[b.length() + 1];
        Arrays.setAll(row, j -> j);
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
