package dev.idstarter.internal.mybatis;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import java.util.regex.Pattern;

/** What a statement that is not declared as an insert does to its rows, judged by its keywords. */
enum SqlEffect {
    NO_INSERT,
    INSERT,
    /** Inserts a row or changes a stored one. */
    UPSERT;

    private static final Pattern QUOTES_AND_COMMENTS =
            Pattern.compile("'[^']*'|\"[^\"]*\"|`[^`]*`|--.*|/\\*(?s:.*?)\\*/");

    /** An insert after a leading update or delete, such as one into an audit table, does not store the entity. */
    private static final Pattern CHANGES_FIRST = Pattern.compile("^(update|delete)\\b", CASE_INSENSITIVE);

    private static final Pattern INSERTS =
            Pattern.compile("^insert\\b|\\binsert\\s+(\\w+\\s+){0,2}into\\b", CASE_INSENSITIVE);
    private static final Pattern UPDATES = Pattern.compile("(?<!\\bfor\\s)\\bupdate\\b", CASE_INSENSITIVE);

    /**
     * A standard merge inserts only if it has {@code then insert}. H2's short merge has no {@code using}, and may
     * always insert.
     */
    private static final Pattern UPSERTS = Pattern.compile(
            "^(replace|upsert)\\b|^merge\\b(?!(?s:.*)\\busing\\b)|\\bthen\\s+insert\\s*(values\\b|\\([^)]*\\)\\s*values\\b)",
            CASE_INSENSITIVE);

    static SqlEffect of(String sql) {
        String words = QUOTES_AND_COMMENTS.matcher(sql).replaceAll(" ").strip();
        if (CHANGES_FIRST.matcher(words).find()) {
            return NO_INSERT;
        }
        if (UPSERTS.matcher(words).find()) {
            return UPSERT;
        }
        if (!INSERTS.matcher(words).find()) {
            return NO_INSERT;
        }
        return UPDATES.matcher(words).find() ? UPSERT : INSERT;
    }

    /** Whether the statement changes stored rows, as a select with {@code update ... returning} does. */
    static boolean updates(String sql) {
        return UPDATES.matcher(QUOTES_AND_COMMENTS.matcher(sql).replaceAll(" ")).find();
    }
}
