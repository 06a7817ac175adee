package dev.idstarter.internal;

import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Pattern;

/** How messages write users' text, numbers and property names. */
public final class Text {

    private static final int LONGEST_QUOTE = 200;

    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
    private static final Pattern PLAIN_KEY = Pattern.compile("[\\w-]+");

    private Text() {}

    /** Quotes text from outside, so that it can neither break a log line nor flood it. */
    public static String quote(String text) {
        String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        return "'" + INVISIBLE.matcher(shown).replaceAll("?") + "'";
    }

    public static String grouped(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** The full name of a tag's property, as a user has to write it. */
    public static String property(String tag, String name) {
        return "id-starter.tags" + (PLAIN_KEY.matcher(tag).matches() ? "." + tag : "[" + tag + "]") + "." + name;
    }

    /** An enum constant as a property value: {@code SHARDED_STEP} is {@code sharded-step}. */
    public static String value(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** A failure in words. Spring's exceptions leave out what the server said, so their first cause is added. */
    public static String reason(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null && !(root instanceof SQLException)) {
            root = root.getCause();
        }
        String said = root.getMessage();
        return said == null || failure.toString().contains(said) ? failure.toString() : failure + "; " + said;
    }
}
