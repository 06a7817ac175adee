package dev.idstarter.internal.engine.record;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * The one rule for formats: a format that is new to a tag must not print an ID that another format has printed for
 * another number.
 *
 * @param format the new one, at this node's width alone
 * @param numbersOtherDays whether the tag's callers may ask for the ID of a past day
 */
public record FormatRule(IdFormat format, boolean numbersOtherDays) {

    /** A format in the tag's own history whose IDs could come again. */
    public Optional<IdFormat> collisionIn(FormatHistory own) {
        return collisionIn(own, List.of());
    }

    /** The same among the IDs of one scope, or of any if there are no values. */
    public Optional<IdFormat> collisionIn(FormatHistory own, List<String> scope) {
        String key = format.properties().get("scramble-key");
        BiPredicate<Map<String, String>, Boolean> sameNumbers =
                (other, continued) -> continued && Objects.equals(key, other.get("scramble-key"));
        return Stream.concat(
                        own.outlines(sameNumbers).stream().filter(former -> !goesOnAbove(former)),
                        own.outlines(sameNumbers.negate()).stream())
                .filter(former -> format.sharedId(former, LocalDate.EPOCH, scope) != null)
                .findFirst();
    }

    /**
     * Higher numbers keep IDs apart only where both formats print a number alike. Periods may have grown longer, unless
     * a caller can go back to a day whose own counter stood higher, or the period is part of the scrambling.
     */
    private boolean goesOnAbove(IdFormat former) {
        Reset reset = format.reset();
        return format.printsAlike(former)
                && (reset.equals(former.reset())
                        || (reset.spans(former.reset()) && !numbersOtherDays && !format.isScrambled()));
    }

    /** A format in the tag's own history that only a prefix or leading zeros keep apart, which a long has not. */
    public Optional<IdFormat> collisionAsLongIn(FormatHistory own) {
        List<IdFormat> continued = own.outlines((other, isContinued) -> isContinued);
        if (continued.stream().anyMatch(former -> format.hasTemplateOf(former) && format.digits() == former.digits())) {
            return Optional.empty();
        }
        return Stream.concat(
                        continued.stream().filter(former -> !format.hasTemplateOf(former)),
                        own.outlines((other, isContinued) -> !isContinued).stream())
                .filter(format::overlapsAsLong)
                .findFirst();
    }

    /**
     * Whether the format could print an ID of another tag's. Many tags print a date and a number and nothing else, so
     * formats without a prefix collide only where one tag looks like the other under a new name.
     *
     * @param listed whether this node lists the other tag
     */
    public boolean collidesWith(IdFormat other, BooleanSupplier listed) {
        String mine = format.prefix();
        String theirs = other.prefix();
        if (mine.isEmpty() || theirs.isEmpty()) {
            return format.printsAlike(other)
                    && !format.isBareNumber()
                    && format.overlaps(other)
                    && !listed.getAsBoolean();
        }
        return (mine.startsWith(theirs) || theirs.startsWith(mine)) && format.overlaps(other);
    }

    /** Refuses the format for a tag in use that has this history. */
    public void requireMayFollow(FormatHistory own) {
        if (own.has(format)) {
            return;
        }
        List<IdFormat> alike = own.outlines((other, continued) -> continued).stream()
                .filter(format::hasTemplateOf)
                .toList();
        if (!alike.isEmpty() && alike.stream().noneMatch(this::isAtLeastAsWideAs)) {
            throw refusal(
                    alike.get(0),
                    "A width may only rise, and padding can't be added or removed.",
                    "Restore " + format.names().width() + " ("
                            + (alike.get(0).digits() == 0
                                    ? "unset"
                                    : alike.get(0).digits()) + ").");
        }
        collisionIn(own).ifPresent(former -> {
            throw refusal(
                    former,
                    "A new ID could equal one from then.",
                    "Restore that format, or " + howToKeepApartFrom(former) + ".");
        });
        collisionAsLongIn(own).ifPresent(former -> {
            throw refusal(
                    former,
                    "As longs, which have no prefix and no leading zeros, a new ID could equal one from then.",
                    format.hasDate() && former.digits() > 0
                            ? "Restore that format, or choose a width that makes every ID longer."
                            : "Restore that format. If the IDs are used only as strings, you can instead give the tag a"
                                    + " new name, and set its moved-from.tag to " + quote(format.tag()) + ".");
        });
    }

    /** A change that keeps a format's IDs apart from those of a former one, as the end of a sentence. */
    public static String howToKeepApartFrom(IdFormat former) {
        return former.scope().stream().anyMatch(name -> former.shape().startsWith("{" + name + "}"))
                ? "end the new format with other text, since a scope's value can spell any prefix"
                : "choose another prefix, such that neither begins with the other";
    }

    private boolean isAtLeastAsWideAs(IdFormat former) {
        return (format.digits() == 0) == (former.digits() == 0) && format.digits() >= former.digits();
    }

    private SetupException refusal(IdFormat former, String why, String fix) {
        return new SetupException(
                "Tag " + quote(format.tag()) + " has had the format " + former.shape() + ", and this node has "
                        + format.shape() + ". " + why,
                fix);
    }
}
