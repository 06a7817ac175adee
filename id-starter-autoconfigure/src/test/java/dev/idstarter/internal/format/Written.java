package dev.idstarter.internal.format;

import java.time.Month;
import java.util.List;

/** Builds the settings of a tag named t. */
final class Written {

    static final String KEY = "a key of thirty-two characters..";

    private String template;
    private String prefix;
    private String pattern;
    private Integer digits;
    private Reset reset;
    private Month fiscal;
    private List<String> scope = List.of();
    private Alphabet alphabet = Alphabet.DECIMAL;
    private CheckDigit check = CheckDigit.NONE;
    private String key;

    static Written template(String template) {
        Written written = new Written();
        written.template = template;
        return written;
    }

    static Written shortForm(String prefix, String pattern, int digits) {
        Written written = new Written().prefix(prefix);
        written.pattern = pattern;
        written.digits = digits == 0 ? null : digits;
        return written;
    }

    Written prefix(String prefix) {
        this.prefix = prefix;
        return this;
    }

    Written reset(Reset reset) {
        this.reset = reset;
        return this;
    }

    Written fiscal(Month fiscal) {
        this.fiscal = fiscal;
        return this;
    }

    Written scope(String... scope) {
        this.scope = List.of(scope);
        return this;
    }

    Written alphabet(Alphabet alphabet) {
        this.alphabet = alphabet;
        return this;
    }

    Written check(CheckDigit check) {
        this.check = check;
        return this;
    }

    Written key(String key) {
        this.key = key;
        return this;
    }

    FormatSettings settings() {
        return new FormatSettings("t", template, prefix, pattern, digits, reset, fiscal, scope, alphabet, check, key);
    }

    IdFormat format() {
        return IdFormat.of(settings());
    }
}
