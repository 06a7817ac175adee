package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.format.TemplatePart.ScopeField;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks the values that a caller gives for a scope. */
final class ScopeValues {

    static final int LONGEST = 64;

    /** Includes half a surrogate pair, which a database would store as a question mark, and so as another value. */
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private ScopeValues() {}

    static void check(IdFormat format, List<? extends @Nullable String> values) {
        List<String> names = format.scope();
        if (values.size() != names.size()) {
            throw new IllegalArgumentException(
                    "Tag " + quote(format.tag())
                            + (names.isEmpty()
                                    ? " has no scope, but was given values for one. Pass none, or give the tag a scope."
                                    : " needs one value for each part of its scope " + names + ", but got "
                                            + values.size()
                                            + ". Pass them in that order: to in(...) in Java, or each as a scope parameter over HTTP."));
        }
        NumberStyle style = format.style();
        int length = format.prefix().length()
                + format.template().fixedWidth()
                + style.alphabet().print(style.maxNumber(), 0).length()
                + style.checkWidth();
        for (int i = 0; i < names.size(); i++) {
            String value = values.get(i);
            if (value == null) {
                throw refused(format, i, "is null", "Give every part a value");
            }
            String fault = faultOf(value);
            if (fault != null) {
                throw refused(
                        format,
                        i,
                        quote(value) + " " + fault,
                        "Values are never trimmed or cut, so pass 1 to " + LONGEST
                                + " visible characters with no space at either end");
            }
            ScopeField field = new ScopeField(names.get(i), i);
            if (format.template().parts().contains(field)) {
                String end = format.template().separatorAfter(field, style.alphabet());
                if (!end.isEmpty() && value.contains(end)) {
                    throw refused(
                            format,
                            i,
                            quote(value) + " holds " + quote(end) + ", which marks its end in " + format.shape()
                                    + ", so the ID could equal one of another scope",
                            "Pass a value without " + quote(end));
                }
                length += value.length();
                if (length > IdParser.LONGEST_ID) {
                    throw refused(
                            format,
                            i,
                            "could make an ID longer than " + IdParser.LONGEST_ID + " characters",
                            "Pass shorter values");
                }
            }
        }
    }

    static @Nullable String faultOf(String value) {
        if (value.isEmpty() || value.codePointCount(0, value.length()) > LONGEST) {
            return "does not have 1 to " + LONGEST + " characters";
        }
        if (CONTROL.matcher(value).find()) {
            return "has a control character";
        }
        boolean padded =
                Character.isSpaceChar(value.charAt(0)) || Character.isSpaceChar(value.charAt(value.length() - 1));
        return padded ? "has a space at one end" : null;
    }

    private static IllegalArgumentException refused(IdFormat format, int index, String reason, String fix) {
        if (format.names().isChosen()) {
            String name = format.scope().get(index);
            return new IllegalArgumentException(ChosenTemplate.unusable(format.written(), "the " + name + " " + reason)
                    + " Change the text around {" + name + "}, or leave that field out.");
        }
        return new IllegalArgumentException("Tag " + quote(format.tag()) + " has the scope " + format.scope()
                + ", and the " + format.scope().get(index) + " " + reason + ". " + fix + ".");
    }
}
