package dev.idstarter.rows;

import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

/** The servers of these tests, and the application's tables on them. */
enum Tables {
    H2,
    MYSQL,
    MARIADB,
    POSTGRESQL;

    static final String KEY = "scramble-key=0123456789abcdef0123456789abcdef";

    SqlBackend open() {
        return this == H2 ? SqlBackend.h2() : SqlBackend.on(Kind.valueOf(name()));
    }

    /** Creates a table with the one column {@code no}. */
    static void createTable(SqlBackend store, String table, String type, List<?> values) {
        store.sql().execute("CREATE TABLE " + table + " (no " + type + ")");
        insert(store, table, values);
    }

    static void insert(SqlBackend store, String table, List<?> values) {
        if (!values.isEmpty()) {
            store.sql()
                    .update(
                            "INSERT INTO " + table + " (no) VALUES "
                                    + String.join(", ", Collections.nCopies(values.size(), "(?)")),
                            values.toArray());
        }
    }

    static List<Long> numbers(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }

    static List<String> printed(String pattern, long first, long last) {
        return numbers(first, last).stream().map(pattern::formatted).toList();
    }
}
