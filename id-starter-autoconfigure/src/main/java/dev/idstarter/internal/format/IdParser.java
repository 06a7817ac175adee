package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idstarter.ParsedId;
import java.time.DateTimeException;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Reads an ID back into its parts, and accepts only what the tag could have issued. */
record IdParser(IdFormat format) {

    private static final int LONGEST_ID = 256;

    ParsedId parse(String id) {
        if (id.length() > LONGEST_ID) {
            throw rejected(id, "it is longer than " + LONGEST_ID + " characters");
        }
        if (!id.startsWith(format.prefix())) {
            throw rejected(id, "it does not start with the prefix " + quote(format.prefix()));
        }
        String body = id.substring(format.prefix().length());
        int dateEnd = format.pattern().width();
        int numberEnd = body.length() - (format.luhn() ? 1 : 0);
        if (numberEnd <= dateEnd) {
            throw rejected(id, "it is too short");
        }
        if (!body.substring(dateEnd).matches("[0-9]+")) {
            throw rejected(id, "its number has characters other than the digits 0 to 9");
        }
        long number = number(id, body.substring(dateEnd, numberEnd));
        LocalDate date = date(id, body.substring(0, dateEnd));
        if (format.luhn()) {
            byte[] payload = body.substring(0, numberEnd).getBytes(UTF_8);
            if (Luhn.of(payload, 0, payload.length) != body.charAt(numberEnd) - '0') {
                throw rejected(id, "its check digit is wrong");
            }
        }
        return new ParsedId(format.prefix(), date, number);
    }

    private long number(String id, String text) {
        if (format.digits() > 0 && (text.length() < format.narrowest() || text.length() > format.widest())) {
            String widths = format.narrowest() + (format.widest() > format.narrowest() ? " to " + format.widest() : "");
            throw rejected(id, "its number has " + text.length() + " digits, not " + widths);
        }
        long number;
        try {
            number = Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw rejected(id, "its number is too large");
        }
        if (number == 0) {
            throw rejected(id, "its number is 0");
        }
        if (format.digits() == 0 && text.startsWith("0")) {
            throw rejected(id, "its number has a leading zero");
        }
        return number;
    }

    private @Nullable LocalDate date(String id, String text) {
        try {
            return format.pattern().parse(text);
        } catch (DateTimeException e) {
            throw rejected(id, quote(text) + " is not a date of the pattern " + format.pattern());
        }
    }

    private IllegalArgumentException rejected(String id, String reason) {
        return new IllegalArgumentException(quote(id) + " is not an ID of tag " + quote(format.tag()) + " ("
                + format.shape() + "): " + reason + ".");
    }
}
