package dev.idstarter.internal.config;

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
import org.springframework.util.StringUtils;

/** The properties of a record, in their dashed form, found by any spelling that Boot accepts. */
public record PropertyNames(List<String> names, List<String> lists) {

    public static final PropertyNames OF_TAG = of(TagProperties.class);
    public static final PropertyNames SHARED = of(IdStarterProperties.class);

    static PropertyNames of(Class<?> type) {
        List<String> names = new ArrayList<>();
        List<String> lists = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            String name = DataObjectPropertyName.toDashedForm(component.getName());
            if (component.getType().isRecord()) {
                PropertyNames nested = of(component.getType());
                nested.names().forEach(inner -> names.add(name + "." + inner));
                nested.lists().forEach(inner -> lists.add(name + "." + inner));
            } else {
                names.add(name);
            }
            if (component.getType() == List.class) {
                lists.add(name);
            }
        }
        return new PropertyNames(List.copyOf(names), List.copyOf(lists));
    }

    /** A name without case and separators, which is all that an environment variable keeps of it. */
    public static String loose(String name) {
        return StringUtils.deleteAny(name.toLowerCase(Locale.ROOT), "-_.");
    }

    /** The property that a key names, with its index if it is an element of a list. */
    @Nullable
    String find(String written) {
        if (names.contains(written)) {
            return written;
        }
        String name = written.replaceFirst("\\[\\d+]$", "");
        return find(name, written.substring(name.length()), "-_");
    }

    /** The same for a variable, in which an underscore also stands for a dot or comes before an index. */
    @Nullable
    String findVariable(String written) {
        String name = written.replaceFirst("_\\d+_?$", "");
        String index = written.substring(name.length()).replace("_", "");
        return find(name, index.isEmpty() ? "" : "[" + index + "]", "-_.");
    }

    private @Nullable String find(String written, String index, String ignored) {
        String wanted = StringUtils.deleteAny(written.toLowerCase(Locale.ROOT), ignored);
        return (index.isEmpty() ? names : lists)
                .stream()
                        .filter(name -> StringUtils.deleteAny(name, ignored).equals(wanted))
                        .findFirst()
                        .map(name -> name + index)
                        .orElse(null);
    }

    /** Without the index of a list's element. */
    static String unindexed(String property) {
        int index = property.indexOf('[');
        return index < 0 ? property : property.substring(0, index);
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
