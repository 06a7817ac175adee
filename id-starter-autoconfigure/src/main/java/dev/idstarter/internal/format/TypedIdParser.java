package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.format.TemplatePart.Literal;
import dev.idstarter.internal.format.TemplatePart.ScopeField;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Parses an ID as a person has typed it. It splits the text into the template's parts in each way that fits, spells
 * each candidate as it would have been issued, and lets {@link IdParser} accept or refuse it. A scope's value is exact
 * text, so it is taken as typed.
 */
final class TypedIdParser {

    /** Bounds the search, because a long text can be split among several scope fields in millions of ways. */
    private static final int MOST_STEPS = 5_000;

    private final IdParser parser;
    private final IdFormat format;
    private final List<TemplatePart> parts;
    private final boolean scoped;
    private final String literals;
    private final TypedText typed;
    private final List<TypedText> partTexts;
    private final Set<String> candidates = new LinkedHashSet<>();
    private int steps;

    private TypedIdParser(IdParser parser) {
        this.parser = parser;
        this.format = parser.format();
        this.parts = format.template().parts();
        this.scoped = !format.template().scopeFields().isEmpty();
        this.literals = format.prefix()
                + String.join(
                        "",
                        IdTemplate.only(Literal.class, parts).stream()
                                .map(TemplatePart::written)
                                .toList());
        this.typed = new TypedText(parser.given(), literals);
        this.partTexts = parts.stream()
                .map(part -> new TypedText(part instanceof Literal ? part.written() : "", literals))
                .toList();
    }

    /**
     * Reads the text in the current format and each former one. If two formats differ only in their separators, a text typed
     * with the separators of neither is read in the current format.
     */
    static ParsedId read(IdFormat format, String text, List<String> scope) {
        TypedIdParser current = new TypedIdParser(new IdParser(format, text, scope));
        try {
            return format.parse(text.strip(), scope);
        } catch (IllegalArgumentException notAsIssued) {
            List<ParsedId> readings = format.currentAndFormer()
                    .filter(other -> other.scope().equals(format.scope()))
                    .flatMap(other -> (other.equals(format)
                                    ? current
                                    : new TypedIdParser(new IdParser(other, text, scope)))
                            .readings())
                    .distinct()
                    .toList();
            if (readings.size() > 1) {
                throw current.parser.rejected(
                        "it can be read as " + quote(readings.get(0).id()) + " and as "
                                + quote(readings.get(1).id()));
            }
            return readings.isEmpty() ? current.parser.parse(current.closestText()) : readings.get(0);
        }
    }

    /** The valid IDs of this format for which the text could stand. */
    private Stream<ParsedId> readings() {
        TypedText prefix = new TypedText(format.prefix(), literals);
        for (boolean separated : List.of(true, false)) {
            if (candidates.isEmpty() && typed.hasAt(0, prefix)) {
                match(0, prefix.length(), format.prefix(), separated);
            }
        }
        return candidates.stream().flatMap(candidate -> {
            try {
                return Stream.of(parser.parse(candidate));
            } catch (IllegalArgumentException invalid) {
                return Stream.empty();
            }
        });
    }

    /** For a text without a valid reading: the spelling for which the parser's refusal says best what is wrong. */
    private String closestText() {
        if (!candidates.isEmpty()) {
            return candidates.iterator().next();
        }
        String given = parser.given().strip();
        TypedText prefix = new TypedText(format.prefix(), literals);
        return given.startsWith(format.prefix()) || !typed.hasAt(0, prefix)
                ? given
                : format.prefix() + typed.asTyped(prefix.length(), typed.length());
    }

    /**
     * Matches the parts from {@code index} to the text from {@code at}, and adds each full match to the candidates. If
     * {@code separated}, each scope value must have the template's separators around it. If not, the values and the
     * number may have no separator inside. Without these rules, an extra or missing digit would move between a value
     * and the number, and give another ID.
     */
    private void match(int index, int at, String id, boolean separated) {
        if (++steps > MOST_STEPS) {
            throw parser.rejected("it can be divided in too many ways; type it with its separators");
        }
        if (index == parts.size()) {
            if (at == typed.length()) {
                candidates.add(id);
            }
            return;
        }
        TemplatePart part = parts.get(index);
        if (part instanceof Literal) {
            TypedText literal = partTexts.get(index);
            if (typed.hasAt(at, literal)) {
                match(index + 1, at + literal.length(), id + part.written(), separated);
            }
            return;
        }
        int least = part instanceof DateField field ? field.width() : 1;
        int last = part instanceof DateField ? Math.min(at + least, typed.length()) : typed.length();
        for (int end = at + least; end <= last; end++) {
            if (!scoped || fits(index, at, end, separated)) {
                String text = part instanceof ScopeField ? typed.asTyped(at, end) : typed.folded(at, end);
                match(index + 1, end, id + text, separated);
            }
        }
    }

    /**
     * Asked only if the template has a scope field. Otherwise the text has one split, whose fault {@link IdParser}
     * names.
     */
    private boolean fits(int index, int from, int to, boolean separated) {
        TemplatePart part = parts.get(index);
        if (part instanceof DateField) {
            return typed.folded(from, to).chars().allMatch(Alphabet.DECIMAL::has);
        }
        if (to - from > ScopeValues.LONGEST || (!separated && typed.hasGapWithin(from, to))) {
            return false;
        }
        if (part instanceof ScopeField) {
            TypedText before = partTexts.get(Math.max(0, index - 1));
            TypedText after = partTexts.get(Math.min(parts.size() - 1, index + 1));
            return !separated
                    || ((!before.hasGapAt(before.length()) || typed.hasGapAt(from))
                            && (!after.hasGapAt(0) || typed.hasGapAt(to)));
        }
        NumberStyle style = format.style();
        int width = to - from - style.checkWidth();
        return (style.digits() == 0 || width == style.digits())
                && typed.folded(from, to).chars().allMatch(style.alphabet()::has);
    }
}
