package dev.idstarter.internal.config;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import java.util.regex.Pattern;

/** What a tag may be called, and what its bean is called. */
public final class TagNames {

    private static final int LONGEST = 128;
    private static final Pattern FORBIDDEN = Pattern.compile("[@{}\\p{C}\\p{Zl}\\p{Zp}]");

    private TagNames() {}

    public static String beanName(String tag) {
        return tag + "IdGenerator";
    }

    public static boolean isValid(String tag) {
        return !tag.isEmpty()
                && tag.length() <= LONGEST
                && tag.equals(tag.strip())
                && !FORBIDDEN.matcher(tag).find();
    }

    static void check(String tag, String where) {
        if (tag.equals("true") || tag.equals("false")) {
            throw new SetupException(
                    "A tag is named " + tag + " (" + where + "). YAML reads the keys NO, YES, ON and OFF that way.",
                    "Put the tag's name in quotes, as in \"NO\":.");
        }
        if (!isValid(tag)) {
            throw new SetupException(
                    "The tag name " + quote(tag) + " (" + where + ") is not allowed.",
                    "Use 1 to " + LONGEST
                            + " characters, without @, {, }, control characters or spaces at the ends. Boot"
                            + " reads a .properties file as ISO-8859-1, so write other letters as \\uXXXX there.");
        }
    }
}
