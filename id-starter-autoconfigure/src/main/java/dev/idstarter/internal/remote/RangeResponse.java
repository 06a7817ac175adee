package dev.idstarter.internal.remote;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.Text;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.strategy.segment.LeaseReply;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/**
 * A server's whole reply: what it says of the tag, and of the request. docs/ranges.md describes the fields.
 *
 * @param time the store's, in milliseconds of the epoch
 */
record RangeResponse(TagSettings settings, String counterId, long time, long largestLease, LeaseReply lease) {

    static final String ROUTE = "/sequence/ranges";

    private static final String VERSION = "1";

    RangeResponse with(LeaseReply other) {
        return new RangeResponse(settings, counterId, time, largestLease, other);
    }

    FormFields toForm() {
        IdFormat format = settings.format();

        FormFields form = new FormFields()
                .with("version", VERSION)
                .with("outcome", Text.value(lease.outcome()))
                .with("period", lease.period())
                .with("first", lease.first() > 0 ? lease.first() : null)
                .with("last", lease.last())
                .with("reason", lease.reason().isEmpty() ? null : lease.reason())
                .with("stops", lease.generation())
                .with("counter-id", counterId)
                .with("largest-lease", largestLease)
                .with("time", time)
                .with("zone", settings.zone())
                .with("start", settings.start());
        format.properties().forEach(form::with);
        form.with("narrowest", format.narrowest()).with("widest", format.widest());
        for (int i = 1; i < format.prefixes().size(); i++) {
            form.with("former-prefix-" + i, format.prefixes().get(i));
        }
        return form;
    }

    /** Throws an unchecked exception for fields that are missing or make no sense. */
    static RangeResponse of(String tag, FormFields form) {
        if (!form.text("version").equals(VERSION)) {
            throw new IllegalArgumentException(
                    "It has version " + quote(form.text("version")) + ". Upgrade id-starter in this application.");
        }
        LeaseReply lease = new LeaseReply(
                LeaseReply.Status.valueOf(form.text("outcome").toUpperCase(Locale.ROOT)),
                form.number("stops"),
                form.day("period"),
                form.has("first") ? form.number("first") : 0,
                form.number("last"),
                form.fields().getOrDefault("reason", "").replaceAll("\\p{C}", "?"));
        TagSettings settings = new TagSettings(
                format(tag, form), false, false, ZoneId.of(form.text("zone")), form.number("start"), null, false);
        return new RangeResponse(
                settings, form.text("counter-id"), form.number("time"), form.number("largest-lease"), lease);
    }

    /** With each former prefix at each former width. */
    private static IdFormat format(String tag, FormFields form) {
        IdFormat format = IdFormat.ofProperties(tag, form.fields());
        List<String> prefixes = new ArrayList<>(List.of(form.text("prefix")));
        while (form.has("former-prefix-" + prefixes.size())) {
            prefixes.add(form.text("former-prefix-" + prefixes.size()));
        }
        return format.withFormer(
                LongStream.rangeClosed(form.number("narrowest"), Math.min(form.number("widest"), IdFormat.MOST_DIGITS))
                        .mapToObj(width -> format.withDigits((int) width))
                        .flatMap(wide -> prefixes.stream().map(wide::withPrefix))
                        .toList());
    }
}
