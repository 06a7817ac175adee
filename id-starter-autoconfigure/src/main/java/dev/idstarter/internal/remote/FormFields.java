package dev.idstarter.internal.remote;

import static dev.idstarter.internal.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The fields of a request or a reply. They travel form-encoded, which a client can read without a library. */
record FormFields(Map<String, String> fields) {

    static final String MEDIA_TYPE = "application/x-www-form-urlencoded";

    FormFields() {
        this(new LinkedHashMap<>());
    }

    /** Throws {@link IllegalArgumentException} for text that is no form. */
    static FormFields parse(String text) {
        FormFields form = new FormFields();
        for (String field : text.split("&", -1)) {
            String[] pair = field.split("=", 2);
            form.with(URLDecoder.decode(pair[0], UTF_8), pair.length == 1 ? "" : URLDecoder.decode(pair[1], UTF_8));
        }
        return form;
    }

    /** Adds a field, unless its value is null. */
    FormFields with(String name, @Nullable Object value) {
        if (value != null && fields.put(name, value.toString()) != null) {
            throw new IllegalArgumentException("The field " + quote(name) + " is given more than once.");
        }
        return this;
    }

    String text(String name) {
        String value = fields.get(name);
        if (value == null) {
            throw new IllegalArgumentException("The field '" + name + "' is missing.");
        }
        return value;
    }

    long number(String name) {
        String value = text(name);
        if (!value.matches("[0-9]{1,19}") || Long.parseUnsignedLong(value) < 0) {
            throw malformed(name, "a whole number of 0 or more");
        }
        return Long.parseLong(value);
    }

    LocalDate day(String name) {
        try {
            if (text(name).length() == "2026-03-31".length()) {
                return LocalDate.parse(text(name));
            }
        } catch (DateTimeParseException e) {
            // Reported below.
        }
        throw malformed(name, "a day such as 2026-03-31");
    }

    private IllegalArgumentException malformed(String name, String expected) {
        return new IllegalArgumentException(
                "The field '" + name + "' must be " + expected + ", but is " + quote(text(name)) + ".");
    }

    boolean has(String name) {
        return fields.containsKey(name);
    }

    String encoded() {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
    }
}
