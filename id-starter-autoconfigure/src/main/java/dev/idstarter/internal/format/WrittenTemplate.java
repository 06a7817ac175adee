package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.Part.Literal;
import dev.idstarter.internal.format.Part.ScopeField;
import java.time.Month;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes the value of {@code format} apart into a prefix, a template and a width. */
final class WrittenTemplate {

    private static final int LONGEST = 200;
    private static final int LONGEST_PREFIX = 64;
    private static final Pattern PIECE = Pattern.compile("\\{([^{}]*)}|[^{}]+|[{}]");

    private final String tag;
    private final String text;
    private final List<String> scope;
    private final List<Part> parts = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();
    private final @Nullable DatePattern shortForm;
    private String prefix = "";
    private int digits;

    WrittenTemplate(String tag, String text, List<String> scope) {
        this.tag = tag;
        this.text = text;
        this.scope = scope;
        checkText();
        for (Matcher piece = PIECE.matcher(text); piece.find(); ) {
            if (piece.group(1) != null) {
                addField(piece.group(1));
            } else if (piece.group().matches("[{}]")) {
                throw refused(
                        piece.group().equals("{") ? "a brace is not closed" : "a closing brace has no opening one",
                        "Put each field in one pair of braces");
            } else if (piece.start() == 0) {
                prefix = piece.group();
            } else {
                add(new Literal(piece.group()));
            }
        }
        if (!parts.contains(Part.NUMBER)) {
            throw refused("it has no number", "Add {number}, or a padded one such as {number:6},");
        }
        this.shortForm = asDatePattern();
        if (shortForm == null && parts.get(0) instanceof Literal) {
            prefix += parts.remove(0).written();
        }
        if (prefix.length() > LONGEST_PREFIX) {
            throw refused("its leading text is longer than " + LONGEST_PREFIX + " characters", "Shorten it");
        }
    }

    String prefix() {
        return prefix;
    }

    int digits() {
        return digits;
    }

    Template template(Month yearStarts) {
        return Template.of(parts, yearStarts, shortForm);
    }

    /** Whether a field of this name is taken for something other than a part of the scope. */
    static boolean isReserved(String name) {
        return name.matches("number|fiscal|fiscal-end") || DatePattern.mistakeIn(name.replace('u', 'y')) == null;
    }

    private void checkText() {
        if (text.length() > LONGEST || !text.equals(text.strip()) || !text.matches("\\P{C}*")) {
            throw refused(
                    "it is too long, or has a control character or a space at one end",
                    "Use at most " + LONGEST + " visible characters");
        }
        if (text.matches("\".*\"|'.*'") || text.contains("${")) {
            throw refused(
                    "that would put quotes or an unresolved placeholder into each ID",
                    "Outside YAML, leave out the quotes; and define what a placeholder names");
        }
    }

    private void addField(String name) {
        DateField date = DateField.named(name);
        if (name.equals("number") || name.startsWith("number:")) {
            if (!name.matches("number(:0?[1-9][0-9]?)?")) {
                throw refused(quote("{" + name + "}") + " has no usable width", "Write one such as {number:6}");
            }
            digits = name.equals("number") ? 0 : Integer.parseInt(name.substring("number:".length()));
            add(Part.NUMBER);
        } else if (scope.contains(name)) {
            add(new ScopeField(name, scope.indexOf(name)));
        } else if (date != null) {
            add(date);
        } else if (name.matches("[^A-Za-z]*[yYuMmdD][yYuMmdDHhsS[^A-Za-z]]*")) {
            String pattern = name.replace('u', 'y');
            String mistake = DatePattern.mistakeIn(pattern);
            if (mistake != null) {
                throw refused(
                        "in " + quote("{" + name + "}") + " " + mistake,
                        "Write {" + DatePattern.corrected(pattern) + "}");
            }
            DatePattern.of(tag, pattern).parts().forEach(this::add);
        } else {
            throw refused(
                    quote("{" + name + "}") + " is neither a field nor a part of its scope " + scope,
                    "Use {number}, {number:6}, a date such as {yyyyMMdd}, {fiscal:yyyy}, {fiscal:yy}, {fiscal-end:yyyy},"
                            + " {fiscal-end:yy} or a name from its scope");
        }
    }

    private void add(Part part) {
        int last = parts.size() - 1;
        if (part instanceof Literal) {
            if (last >= 0 && parts.get(last) instanceof Literal before) {
                parts.set(last, new Literal(before.written() + part.written()));
                return;
            }
        } else if (!seen.add(part instanceof DateField ? part.written().replace("yyyy", "yy") : part.written())) {
            throw refused("it has " + part.written() + " twice", "Use each field once");
        }
        parts.add(part);
    }

    private @Nullable DatePattern asDatePattern() {
        List<Part> date = parts.subList(0, parts.size() - 1);
        boolean fits = date.stream()
                .allMatch(part -> part instanceof DateField field
                        ? !field.isFiscal()
                        : part instanceof Literal && part.written().matches("[^A-Za-z]*"));
        String pattern = date.stream()
                .map(part -> part instanceof DateField field ? field.spelling : part.written())
                .collect(Collectors.joining());
        return fits && (date.isEmpty() || DatePattern.mistakeIn(pattern) == null) ? DatePattern.of(tag, pattern) : null;
    }

    private SetupException refused(String reason, String fix) {
        return new SetupException(
                "Tag " + quote(tag) + " has the format " + quote(text) + ", but " + reason + ".",
                fix + " in " + property(tag, "format") + ".");
    }
}
