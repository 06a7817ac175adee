package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.engine.record.TagRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Refuses a tag that has another counter elsewhere under its name, or has left this one, without {@code moved-from}. */
record UndeclaredMoveCheck(StoredTags others) {

    private static final Log LOG = LogFactory.getLog(UndeclaredMoveCheck.class);

    void check(List<Registry.Surveyed> tags) {
        Map<String, Registry.Surveyed> byName =
                tags.stream().collect(Collectors.toMap(tag -> tag.spec().tag(), tag -> tag));
        Map<TagPlace, Registry.Surveyed> bySource = new HashMap<>();
        for (Registry.Surveyed tag : tags) {
            TagPlace from = tag.spec().movedFrom();
            if (from != null && !MovePlan.isDone(tag.found().record(), from)) {
                bySource.put(from, tag);
            }
        }
        others.records().forEach((place, record) -> {
            for (TagPlace left : record.formerPlaces()) {
                Registry.Surveyed source = byName.get(left.tag());
                if (source != null && source.spec().place().equals(left)) {
                    refuseRestored(source, place, record);
                }
                Registry.Surveyed heir = bySource.get(left);
                if (heir != null && !heir.spec().place().equals(place)) {
                    refuseRestoredSource(heir, left, place, record);
                }
            }
            Registry.Surveyed namesake = byName.get(place.tag());
            if (namesake != null && !namesake.spec().place().equals(place)) {
                refuseSecondCounter(namesake, place, record);
            }
            if (record.settings().isSnowflake() && !others.isListed(place)) {
                tags.stream()
                        .filter(tag -> tag.isNew() && tag.found().own().isSnowflake())
                        .forEach(tag -> refuseSnowflake(tag, place));
            }
        });
        tags.stream()
                .filter(tag -> tag.spec().declaredNew() && tag.store().keepsRecords() && !tag.hasNewFormat())
                .forEach(tag -> LOG.warn("Tag " + quote(tag.spec().tag()) + " is in use, so remove "
                        + property(tag.spec().tag(), "moved-from.store")
                        + ". While that is none, a later move or rename is not refused."));
    }

    /**
     * Refuses a tag that another record says has left. A fenced tag is refused elsewhere or is about to move, and then it
     * is enough that its source knows of that record's move.
     */
    private void refuseRestored(Registry.Surveyed tag, TagPlace to, TagRecord there) {
        TagRecord own = tag.found().record();
        TagPlace from = tag.spec().movedFrom();
        TagRecord source = own == null || !own.isFenced()
                ? own
                : from == null ? null : others.records().get(from);
        if (own == null
                ? from == null || !there.isFenced()
                : source != null && Math.max(own.moves(), source.moves()) < there.moves()) {
            TagPlace present = others.presentPlace(to);
            throw new SetupException(
                    "Tag " + quote(tag.spec().tag()) + " has moved to " + to.inWords() + ", but its record in the "
                            + tag.spec().store()
                            + " store does not say so. That store was restored from before the move, and its counter would repeat IDs.",
                    present.equals(tag.spec().place())
                            ? "Restore a later backup, or add a new tag with another prefix."
                            : "Configure the tag in its new place, which is " + present.inWords() + ".");
        }
    }

    /** Refuses to continue a tag that another record says has left. */
    private void refuseRestoredSource(Registry.Surveyed tag, TagPlace from, TagPlace to, TagRecord there) {
        TagRecord source = others.records().get(from);
        if (source != null && !source.isFenced() && source.moves() < there.moves()) {
            throw MovePlan.refusal(
                    tag.spec().place(),
                    from,
                    "that store was restored from before the tag moved to "
                            + others.presentPlace(to).inWords() + ", and its counter would repeat IDs",
                    "Name its present place, or add a new tag with another name and prefix.");
        }
    }

    private void refuseSecondCounter(Registry.Surveyed tag, TagPlace place, TagRecord there) {
        String name = tag.spec().tag();
        TagPlace from = tag.spec().movedFrom();
        TagRecord own = tag.found().record();
        if (tag.isNew() && !there.settings().isSnowflake()) {
            tag.refuseUnlessMeant(
                    "Tag " + quote(name) + " is new to the " + tag.spec().store() + " store, but the " + place.store()
                            + " store has its record. A new counter would repeat IDs.",
                    howToContinue(tag, place));
        } else if (tag.store().keepsRecords()
                && own == null
                && from != null
                && !from.equals(place)
                && !there.isFenced()) {
            throw MovePlan.refusal(
                    tag.spec().place(),
                    from,
                    "the " + place.store() + " store has another counter under the name " + quote(name),
                    "Continue under a new name.");
        } else if (!tag.store().keepsRecords()
                && own != null
                && !there.isFenced()
                && !tag.spec().declaredNew()
                && !Objects.equals(
                        there.notes().get(TagRecord.COUNTER_ID), own.notes().get(TagRecord.COUNTER_ID))) {
            // A leased tag has no record that says it is in use, so each start looks for a counter that it has left.
            throw new SetupException(
                    "Tag " + quote(name) + " has store " + tag.spec().store() + ", but the " + place.store()
                            + " store has a counter of its own for it, which is not the servers'. IDs could repeat.",
                    "Raise the servers' counter above that one, with floor-query or idsresume there. Then, or if the"
                            + " two have nothing to do with each other, set " + property(name, "moved-from.store")
                            + " to none.");
        }
    }

    private String howToContinue(Registry.Surveyed tag, TagPlace place) {
        if (tag.found().own().isSnowflake()) {
            return "A snowflake tag can't go on from a counter, so give the tag another name.";
        }
        return others.isLeasing(place.store())
                ? "To go on from that counter, set " + property(place.tag(), "start")
                        + " above it once nobody leases it any more, and moved-from.store to none."
                : others.howToContinue(tag.spec(), place);
    }

    /** Each name and store has its own worker numbers, so two nodes could hold the same one. */
    private static void refuseSnowflake(Registry.Surveyed tag, TagPlace other) {
        tag.refuseUnlessMeant(
                "Tag " + quote(tag.spec().tag()) + " is new to the "
                        + tag.spec().store() + " store, but there is the snowflake " + other.inWords()
                        + ", which this node doesn't list. Their keys could be equal.",
                "If it is the same tag, restore that name and store: a snowflake tag can't be moved.");
    }
}
