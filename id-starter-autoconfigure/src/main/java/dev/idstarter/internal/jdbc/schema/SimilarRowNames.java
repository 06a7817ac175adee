package dev.idstarter.internal.jdbc.schema;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.jdbc.connection.Database;
import dev.idstarter.internal.jdbc.connection.Dialect;
import dev.idstarter.internal.jdbc.connection.Sql;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import org.springframework.dao.DataAccessException;

/**
 * Finds the rows that a tag without a record may have had under older code. Passing one over would start a second counter
 * at 1, so a name that differs only in case or outer spaces is refused, and so is any other that the collation equates.
 */
public record SimilarRowNames(Database database, Schema schema, RowNames listed, String tag) {

    /** The tag's rows in the segment table. */
    public List<String> counters() {
        Table table = schema.segments();
        List<String> names = similar(TableKind.SEGMENT, "biz_tag", '@');
        for (String name : names) {
            if (!name.equals(tag) && !name.startsWith(tag + "@")) {
                throw refusal(tag, name, table);
            }
        }
        return names;
    }

    /** The tag's rows in the sequence table. */
    public List<String> shards() {
        Table table = schema.sequences();
        List<String> similar = similar(TableKind.SEQUENCE, "name", '_');
        List<String> names = similar.stream()
                .filter(name -> {
                    Matcher shard = RowNames.SHARD_NAME.matcher(name.strip());
                    return shard.matches() && shard.group(1).length() == tag.length();
                })
                .toList();
        for (String name : names) {
            if (!name.startsWith(tag + "_") || !name.equals(name.strip())) {
                throw refusal(tag, name, table);
            }
        }
        for (String name : names.isEmpty() ? similar : List.<String>of()) {
            if (isMisnamedShard(name.strip())) {
                throw new SetupException(
                        "Tag " + quote(tag) + " has no rows, but " + table.name() + " has the row " + quote(name)
                                + ". A new counter beside that row could repeat its IDs.",
                        "To go on from such rows, name them " + quote(tag + "_0") + " and up, and set "
                                + property(tag, "strategy")
                                + " to sharded-step. If they are unrelated, give the tag another name.");
            }
        }
        return names;
    }

    /** Whether a similar name is the tag's with a padded number, or the tag's alone and no shard of another tag. */
    private boolean isMisnamedShard(String name) {
        if (name.length() > tag.length()) {
            return name.substring(tag.length()).matches("_0[0-9]+");
        }
        Matcher shard = RowNames.SHARD_NAME.matcher(name);
        return !shard.matches()
                || listed.like(TableKind.SEQUENCE, shard.group(1) + "_0", '@').isEmpty();
    }

    /** Only MySQL's collations equate further names, such as those with accents, and its index finds them. A tag
     * that has a row of its very own name goes on from that one. */
    private List<String> similar(TableKind kind, String column, char separator) {
        Table table = schema.table(kind);
        if (!table.has(column)) {
            return List.of();
        }
        Set<String> names = new TreeSet<>(listed.like(kind, tag, separator));
        try {
            boolean spelt = listed.like(TableKind.SEGMENT, tag, '@').contains(tag)
                    || listed.like(TableKind.SEQUENCE, tag, '_').contains(tag + "_0");
            if (schema.dialect == Dialect.MYSQL && !spelt) {
                names.addAll(database.transact(session -> session.jdbc.query(
                        "SELECT %1$s FROM %2$s WHERE %1$s = ? OR %1$s LIKE ? ESCAPE '!'"
                                .formatted(column, table.name()),
                        (row, i) -> table.unpadded(column, Objects.requireNonNull(row.getString(1))),
                        tag,
                        Sql.escaped(tag + separator) + "%")));
            }
        } catch (DataAccessException e) {
            if (!table.isForeignText(e)) {
                throw e;
            }
        }
        return List.copyOf(names);
    }

    public static SetupException refusal(String tag, String name, Table table) {
        return new SetupException(
                "Tag " + quote(tag) + " is spelt differently from the row " + quote(name) + " in " + table.name()
                        + ", but only in case, accents or spaces. A second counter beside that row could repeat its IDs.",
                "Spell the tag as the row does, or rename the row. If they are unrelated, give the tag another name.");
    }

    /** Refuses the tag if the other strategy's table has these rows of it. */
    public void requireNone(List<String> names, Table table, String strategy) {
        if (!names.isEmpty()) {
            throw new SetupException(
                    "Tag " + quote(tag) + " is not configured with strategy " + strategy + ", but " + table.name()
                            + " has its row " + quote(names.get(0)) + ". A new counter would begin again.",
                    "Set " + property(tag, "strategy") + " to " + strategy
                            + ". If the tag has rows in both tables, rename those that are out of use.");
        }
    }
}
