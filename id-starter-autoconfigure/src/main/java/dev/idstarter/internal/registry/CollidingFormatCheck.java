package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.FormatHistory;
import dev.idstarter.internal.engine.record.FormatRule;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.format.IdFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Holds each format that is new to its tag against those of all other tags, by the {@link FormatRule}: listed or
 * retired, current or former. A tag's own history, with that of the tags that it continues, has been checked by then.
 *
 * @param moves those that are due, by tag
 */
record CollidingFormatCheck(List<Registry.Surveyed> tags, Map<String, MovePlan> moves, StoredTags others) {

    private static final Log LOG = LogFactory.getLog(CollidingFormatCheck.class);

    private static final String KEY = "scramble-key";

    /** A format of some tag, and the place of that tag. */
    private record Printed(TagPlace place, IdFormat format, Map<String, String> properties) {}

    void check() {
        List<Printed> listed = tags.stream()
                .map(tag -> new Printed(
                        tag.spec().place(),
                        tag.found().format(),
                        tag.found().format().properties()))
                .toList();
        List<Registry.Surveyed> changed = tags.stream()
                .filter(tag -> tag.store().keepsRecords()
                        && !pastOf(tag).has(tag.found().format()))
                .toList();
        List<Printed> stored = changed.isEmpty() ? List.of() : stored();
        Set<TagPlace> meant = tags.stream()
                .filter(tag -> tag.spec().declaredNew())
                .map(tag -> tag.spec().place())
                .collect(Collectors.toSet());
        for (Registry.Surveyed tag : changed) {
            FormatHistory past = pastOf(tag);
            FormatRule rule = ruleOf(tag);
            Stream.concat(
                            stored.stream().filter(other -> !past.formats().containsKey(other.properties())),
                            listed.stream())
                    .filter(other -> rule.collidesWith(other.format(), () -> others.isListed(other.place())))
                    .filter(other -> !other.place().equals(tag.spec().place()) && !meant.contains(other.place()))
                    .findFirst()
                    .ifPresent(other -> refuse(tag, other));
            refuseSharedKey(
                    tag,
                    Stream.concat(listed.stream(), stored.stream()).filter(other -> !meant.contains(other.place())));
        }
        warnOfOverlaps(listed);
    }

    private FormatHistory pastOf(Registry.Surveyed tag) {
        MovePlan move = moves.get(tag.spec().tag());
        return move != null
                ? move.past
                : tag.found().record() != null
                        ? tag.found().history()
                        : new FormatHistory(tag.spec().tag(), Map.of());
    }

    private static FormatRule ruleOf(Registry.Surveyed tag) {
        return new FormatRule(tag.found().format(), tag.spec().strategy().numbersOtherDays());
    }

    private List<Printed> stored() {
        List<Printed> all = new ArrayList<>();
        others.records().forEach((place, record) -> {
            for (Map<String, String> properties :
                    FormatHistory.of(record).formats().keySet()) {
                try {
                    all.add(new Printed(place, IdFormat.ofProperties(place.tag(), properties), properties));
                } catch (SetupException unreadable) {
                    // The node that has this tag reports it.
                }
            }
        });
        return all;
    }

    private void refuse(Registry.Surveyed tag, Printed other) {
        TagSpec spec = tag.spec();
        boolean listed = others.isListed(other.place());
        String problem = "Tag " + quote(spec.tag()) + " is new to the format "
                + tag.found().format().shape() + ", which could repeat IDs of "
                + other.place().inWords() + " (" + other.format().shape() + ")"
                + (listed ? "." : ". This node doesn't list that tag.");
        String otherPrefix = "choose another prefix for tag " + quote(spec.tag()) + ".";
        if (spec.movedFrom() != null) {
            throw new SetupException(problem, "To keep the two apart, " + otherPrefix);
        }
        tag.refuseUnlessMeant(
                problem,
                (tag.isNew() && !listed
                                ? others.howToContinue(spec, other.place()) + " Otherwise "
                                : "To keep the two apart, ")
                        + otherPrefix);
    }

    /** A tag in use keeps its key, which can't change, and a moved tag keeps that of the tag which it continues. */
    private static void refuseSharedKey(Registry.Surveyed tag, Stream<Printed> others) {
        TagSpec spec = tag.spec();
        String fingerprint = tag.found().format().properties().get(KEY);
        if (fingerprint != null && tag.isNew()) {
            others.filter(other -> fingerprint.equals(other.properties().get(KEY))
                            && !other.place().equals(spec.place()))
                    .findFirst()
                    .ifPresent(other -> tag.refuseUnlessMeant(
                            "Tag " + quote(spec.tag()) + " is new, and has the scramble-key of "
                                    + other.place().inWords()
                                    + ". The two could issue the same codes in the same order, so one's would give away the other's.",
                            "Set " + property(spec.tag(), KEY) + " to a secret of its own."));
        }
    }

    /** Tags in use may overlap because that was meant, or because an earlier release let it through. */
    private void warnOfOverlaps(List<Printed> listed) {
        for (int i = 0; i < tags.size(); i++) {
            FormatRule rule = ruleOf(tags.get(i));
            listed.subList(0, i).stream()
                    .map(Printed::format)
                    .filter(other -> rule.collidesWith(other, () -> true))
                    .findFirst()
                    .ifPresent(
                            other -> LOG.warn(
                                    "Tags " + quote(other.tag()) + " (" + other.shape() + ") and "
                                            + quote(rule.format().tag()) + " ("
                                            + rule.format().shape()
                                            + ") could issue equal IDs, since each has its own counter. Give them different prefixes if their IDs must differ."));
        }
    }
}
