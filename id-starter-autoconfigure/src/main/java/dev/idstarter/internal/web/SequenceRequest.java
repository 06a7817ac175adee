package dev.idstarter.internal.web;

import dev.idstarter.IdSeries;
import dev.idstarter.internal.Text;
import jakarta.servlet.http.HttpServletRequest;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;

/** What a caller of {@code /sequence/getSequence} asks for. */
record SequenceRequest(String tag, int count, boolean json) {

    private static final Pattern ONE_TO_THOUSAND = Pattern.compile("0*([1-9][0-9]{0,2}|1000)");

    static SequenceRequest of(HttpServletRequest request) {
        String tag = parameter(request, "prefix");
        if (tag == null || tag.isEmpty()) {
            throw bad("The parameter 'prefix' is missing. It names the tag.");
        }
        String count = parameter(request, "count");
        if (count != null && !ONE_TO_THOUSAND.matcher(count).matches()) {
            throw bad("The parameter 'count' must be a whole number from 1 to 1000, but is " + Text.quote(count) + ".");
        }
        return new SequenceRequest(tag, count == null ? 1 : Integer.parseInt(count), prefersJson(request));
    }

    /** The view of a series that the parameters {@code scope} and {@code date} name. */
    static IdSeries view(IdSeries series, HttpServletRequest request) {
        IdSeries scoped = series.in(values(request, "scope"));
        String date = parameter(request, "date");
        if (date == null) {
            return scoped;
        }
        try {
            return scoped.on(LocalDate.parse(date));
        } catch (DateTimeParseException malformed) {
            throw bad("The parameter 'date' must be a day such as 2026-03-31, but is " + Text.quote(date) + ".");
        }
    }

    private static @Nullable String parameter(HttpServletRequest request, String name) {
        String[] values = values(request, name);
        if (values.length > 1) {
            throw bad("The parameter '" + name + "' is given more than once.");
        }
        return values.length == 0 ? null : values[0];
    }

    private static String[] values(HttpServletRequest request, String name) {
        try {
            return Objects.requireNonNullElse(request.getParameterValues(name), new String[0]);
        } catch (IllegalStateException undecodable) {
            throw bad("The query is malformed. Percent-encode it as UTF-8.");
        }
    }

    /** Of the two types, the one with the higher quality wins, then the one named first. A wildcard means text. */
    private static boolean prefersJson(HttpServletRequest request) {
        boolean json = false;
        double best = 0;
        for (MediaType type : acceptedTypes(request)) {
            boolean text = type.includes(MediaType.TEXT_PLAIN);
            // Qualities differ by at least 0.001, so this penalty only ranks a wildcard below a named type of the same
            // quality.
            double rank = type.getQualityValue() - (type.isConcrete() ? 0 : 0.0001);
            if ((text || type.includes(MediaType.APPLICATION_JSON)) && rank > best) {
                json = !text;
                best = rank;
            }
        }
        return json;
    }

    private static List<MediaType> acceptedTypes(HttpServletRequest request) {
        try {
            return MediaType.parseMediaTypes(Collections.list(request.getHeaders(HttpHeaders.ACCEPT)));
        } catch (InvalidMediaTypeException malformed) {
            throw bad("The Accept header is malformed. Send text/plain or application/json.");
        }
    }

    private static HttpRefusal bad(String detail) {
        return new HttpRefusal(HttpStatus.BAD_REQUEST, detail);
    }
}
