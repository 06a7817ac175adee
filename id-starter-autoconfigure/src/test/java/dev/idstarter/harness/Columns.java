package dev.idstarter.harness;

import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.columns.EntityColumns;
import dev.idstarter.internal.columns.MappedColumn;
import dev.idstarter.internal.columns.MappedColumn.ScopeField;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** Tells a node of a column that holds a tag's IDs, as a persistence framework does. */
public final class Columns {

    private Columns() {}

    /** A column of text, with a column of text for each part of the scope. */
    public static Consumer<AnnotationConfigApplicationContext> text(String tag, String column, String... scope) {
        return mapped(
                tag,
                column,
                false,
                Stream.of(scope).map(part -> new ScopeField(part, String.class)).toList());
    }

    public static Consumer<AnnotationConfigApplicationContext> longs(String tag, String column) {
        return mapped(tag, column, true, List.of());
    }

    /** A column that is named as {@code table.column}. */
    public static Consumer<AnnotationConfigApplicationContext> mapped(
            String tag, String column, boolean longs, List<ScopeField> scope) {
        return context -> context.registerBean(tag + " in " + column, MappedColumn.class, () -> {
            context.getBean(TagCatalog.class).check(tag, String.class, column);
            MappedColumn mapped = of(tag, column, longs, scope);
            context.getBean(EntityColumns.class).add(() -> List.of(mapped));
            return mapped;
        });
    }

    /** As a framework does that builds its mapping after the tags have made their first reservations. */
    public static void addLate(Node node, String tag, String column) {
        EntityColumns columns = node.context().getBean(EntityColumns.class);
        columns.add(() -> List.of(of(tag, column, false, List.of())));
        columns.check();
    }

    private static MappedColumn of(String tag, String column, boolean longs, List<ScopeField> scope) {
        int dot = column.lastIndexOf('.');
        return new MappedColumn(tag, null, column.substring(0, dot), column.substring(dot + 1), longs, scope);
    }
}
