package dev.idstarter.internal.format;

import java.util.List;

/** One piece of a template. */
sealed interface TemplatePart
        permits DateField, TemplatePart.Literal, TemplatePart.ScopeField, TemplatePart.NumberField {

    TemplatePart NUMBER = new NumberField();

    /** As a template spells it. */
    String written();

    record Literal(String written) implements TemplatePart {}

    /** The value at {@code index} of a scope. */
    record ScopeField(String name, int index) implements TemplatePart {
        @Override
        public String written() {
            return "{" + name + "}";
        }

        String of(List<String> scope) {
            return scope.get(index);
        }
    }

    /** The number and its check digit. */
    record NumberField() implements TemplatePart {
        @Override
        public String written() {
            return "{number}";
        }
    }
}
