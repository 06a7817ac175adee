package dev.idstarter.internal.format;

/** The character after the number that shows a mistyped date or number. */
public enum CheckDigit {
    NONE,
    LUHN,
    DAMM
}
