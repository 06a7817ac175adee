package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.Part.ScopeField;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * Refuses a format under which two periods, printed scopes or numbers could give one text, and shows two that do.
 *
 * <p>Only the number and the scope's values vary in length. So a text has one reading if each value but the last ends at a
 * separator that it can't hold, and the number has a fixed width or a separator between it and the values.
 */
record Ambiguity(IdFormat format) {

    private static final LocalDate DAY = LocalDate.of(2026, 7, 30);

    void refuse() {
        refuseAlikePeriods();
        Template template = format.template();
        List<ScopeField> fields = template.scopeFields();
        for (int i = 1; i < fields.size(); i++) {
            if (template.endOf(fields.get(i - 1), format.numbering().alphabet()).isEmpty()) {
                throw touching(fields.get(i - 1), fields.get(i));
            }
        }
        for (int side : List.of(-1, 1)) {
            if (format.digits() == 0
                    && template.numberTouchesScope(side, format.numbering().alphabet())) {
                throw touchingNumber(side);
            }
        }
    }

    private void refuseAlikePeriods() {
        Dates dates = format.template().dates();
        List<LocalDate> days = dates.twoDaysAlike(format.reset());
        if (!days.isEmpty()) {
            String needed = format.reset() == Reset.YEARLY || format.reset() != Reset.yearlyFrom(dates.yearStarts())
                    ? format.reset().pattern()
                    : "fiscal:yyyy";
            throw new SetupException(
                    problem(
                            days.get(0) + " and " + days.get(1) + ", which have their own counters as it resets "
                                    + format.reset() + (needed.startsWith("fiscal") ? " by the fiscal year," : ","),
                            print(days.get(0), scope(), one())),
                    "Print the period as {" + needed + "} in " + property(format.tag(), "format") + ", or set "
                            + property(format.tag(), "reset") + " to never.");
        }
    }

    private SetupException touching(ScopeField first, ScopeField second) {
        String between = between(format.template().parts().indexOf(first), 1);
        List<String> scope = scope();
        scope.set(second.index(), "B" + between + "C");
        String one = first.name() + " 'A' with " + second.name() + " " + quote(second.of(scope));
        String other = first.name() + " " + quote("A" + between + "B") + " with " + second.name() + " 'C'";
        return new SetupException(
                problem(one + ", and " + other + ",", print(DAY, scope, one())), separate(first, second));
    }

    private SetupException touchingNumber(int side) {
        Template template = format.template();
        int at = template.numberAt();
        String between = between(at, side);
        int distance = Objects.requireNonNull(template.upToScope(at, side)).size() + 1;
        ScopeField field = (ScopeField) template.parts().get(at + side * distance);
        String longNumber;
        String longValue;
        if (side < 0) {
            // Both numbers need the same check digit.
            int lead = 1;
            while (!check(lead + between + "1").equals(check("1"))) {
                lead++;
            }
            longNumber = lead + between + "1";
            longValue = "A" + between + lead;
        } else {
            longNumber = "1" + check("1") + between + "1";
            longValue = "1" + check(longNumber) + between + "A";
        }
        String both = field.name() + " 'A' with number " + longNumber + ", and " + field.name() + " " + quote(longValue)
                + " with number 1,";
        return new SetupException(problem(both, print(DAY, scope(), longNumber)), separate(field, Part.NUMBER));
    }

    private String between(int from, int direction) {
        List<Part> parts = Objects.requireNonNull(format.template().upToScope(from, direction));
        return format.template().print(parts, DAY, List.of(), one() + check(one()));
    }

    private List<String> scope() {
        return new ArrayList<>(Collections.nCopies(format.scope().size(), "A"));
    }

    private String one() {
        return format.numbering().alphabet().print(1, format.digits());
    }

    private String check(String number) {
        return check(DAY, number);
    }

    private String check(LocalDate day, String number) {
        Template template = format.template();
        return format.numbering().check(template.dateBeforeNumber(day), number, template.dateAfterNumber(day));
    }

    private String print(LocalDate day, List<String> scope, String number) {
        Template template = format.template();
        return format.prefix() + template.print(template.parts(), day, scope, number + check(day, number));
    }

    private String problem(String both, String id) {
        return "Tag " + quote(format.tag()) + " (" + format.shape() + ") could repeat IDs: " + both
                + " would both give " + quote(id) + ".";
    }

    private String separate(Part one, Part other) {
        return "Put a separator such as - between " + one.written() + " and " + other.written() + " in "
                + property(format.tag(), "format") + ".";
    }
}
