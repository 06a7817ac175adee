package dev.idstarter.internal.jdbc.schema;

import dev.idstarter.internal.Text;

/**
 * The starter's tables, in the order in which they are created. The state table is created last and described first, so
 * a node that starts beside the one creating them never finds a record without the table of its counter.
 */
public enum TableKind {
    SEGMENT,
    SEQUENCE,
    SERIES,
    SERIES_FORMAT,
    WORKER,
    DETAIL,
    STATE;

    /** Its property below {@code id-starter.jdbc}, and its placeholder in the scripts. */
    public String property() {
        return Text.value(this) + "-table";
    }
}
