package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.SettingNames.Notation;
import dev.idstarter.internal.format.TemplatePart.ScopeField;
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
record AmbiguityCheck(IdFormat format) {

    private static final LocalDate DAY = LocalDate.of(2026, 7, 30);

    void run() {
        refuseAlikePeriods();
        IdTemplate template = format.template();
        List<ScopeField> fields = template.scopeFields();
        for (int i = 1; i < fields.size(); i++) {
            if (template.separatorAfter(fields.get(i - 1), format.style().alphabet())
                    .isEmpty()) {
                throw scopesTouch(fields.get(i - 1), fields.get(i));
            }
        }
        for (int side : List.of(-1, 1)) {
            if (format.digits() == 0
                    && template.numberTouchesScope(side, format.style().alphabet())) {
                throw scopeTouchesNumber(side);
            }
        }
    }

    private void refuseAlikePeriods() {
        Reset reset = format.reset();
        List<LocalDate> days = format.template().dates().twoDaysAlike(reset);
        if (days.isEmpty()) {
            return;
        }
        SettingNames names = format.names();
        boolean fiscal = reset != Reset.YEARLY
                && reset == Reset.yearlyFrom(format.template().dates().yearStarts());
        String fix = names.notation() == Notation.SHORT_FORM
                ? "Set " + names.date() + " to " + (fiscal ? "yyyyMM" : reset.pattern())
                : "Print the period as {" + (fiscal ? "fiscal:yyyy" : reset.pattern()) + "} in " + names.date();
        throw new SetupException(
                problem(
                        days.get(0) + " and " + days.get(1) + ", which have their own counters as it resets " + reset
                                + (fiscal ? " by the fiscal year," : ","),
                        print(days.get(0), sampleScope(), numberOne())),
                fix
                        + (names.notation() == Notation.ARGUMENTS || names.isChosen()
                                ? "."
                                : ", or set " + names.of("reset") + " to never."));
    }

    private SetupException scopesTouch(ScopeField first, ScopeField second) {
        String between = between(format.template().parts().indexOf(first), 1);
        List<String> scope = sampleScope();
        scope.set(second.index(), "B" + between + "C");
        String one = first.name() + " 'A' with " + second.name() + " " + quote(second.of(scope));
        String other = first.name() + " " + quote("A" + between + "B") + " with " + second.name() + " 'C'";
        return new SetupException(
                problem(one + ", and " + other + ",", print(DAY, scope, numberOne())), separate(first, second));
    }

    private SetupException scopeTouchesNumber(int side) {
        IdTemplate template = format.template();
        int at = template.numberAt();
        String between = between(at, side);
        int distance = Objects.requireNonNull(template.partsUpToScope(at, side)).size() + 1;
        ScopeField field = (ScopeField) template.parts().get(at + side * distance);
        String longNumber;
        String longValue;
        if (side < 0) {
            // The two IDs are equal only if the two numbers have the same check digit.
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
        return new SetupException(
                problem(both, print(DAY, sampleScope(), longNumber)), separate(field, TemplatePart.NUMBER));
    }

    private String between(int from, int direction) {
        List<TemplatePart> parts = Objects.requireNonNull(format.template().partsUpToScope(from, direction));
        return format.template().print(parts, DAY, List.of(), numberOne() + check(numberOne()));
    }

    private List<String> sampleScope() {
        return new ArrayList<>(Collections.nCopies(format.scope().size(), "A"));
    }

    private String numberOne() {
        return format.style().alphabet().print(1, format.digits());
    }

    private String check(String number) {
        return check(DAY, number);
    }

    private String check(LocalDate day, String number) {
        IdTemplate template = format.template();
        return format.style().check(template.dateBeforeNumber(day), number, template.dateAfterNumber(day));
    }

    private String print(LocalDate day, List<String> scope, String number) {
        IdTemplate template = format.template();
        return format.prefix() + template.print(template.parts(), day, scope, number + check(day, number));
    }

    private String problem(String both, String id) {
        SettingNames names = format.names();
        return names.subject() + " (" + (names.isChosen() ? format.written() : format.shape()) + ") could repeat IDs: "
                + both + " would both give " + quote(id) + ".";
    }

    private String separate(TemplatePart one, TemplatePart other) {
        return "Put a separator such as - between " + one.written() + " and " + other.written() + " in "
                + format.names().of("format") + ".";
    }
}
