package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.rows.IdColumn;
import dev.idstarter.internal.engine.rows.IdColumn.Access;
import dev.idstarter.internal.engine.rows.IdColumn.Facts;
import dev.idstarter.internal.engine.rows.StoredId;
import dev.idstarter.internal.engine.tag.TagContext;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Words what the data check of one tag has found.
 *
 * @param hasStart whether the tag's strategy takes the property {@code start}
 */
record DataCheckReports(TagContext tag, boolean hasStart, boolean scopeFormats) {

    private static final Log LOG = LogFactory.getLog(DataCheck.class);

    /** Throws if the tag is to be refused, and else warns. */
    void farRow(StoredId far, boolean refuse, long last) {
        String problem = "Tag " + quote(tag.name()) + (refuse ? " is new, and would go on after " : " goes on after ")
                + grouped(last) + ", but " + far
                + " lies far above that. It may be a stray row, or of another issuer's range.";
        if (!refuse) {
            LOG.warn(
                    problem
                            + " The counter is not raised to it. If the tag has issued it, call idsresume with it as highestId.");
            return;
        }
        throw new SetupException(
                problem,
                (hasStart
                                ? "To go on above it, set " + property(tag.name(), "start") + " to "
                                        + (far.number() + 1)
                                        + ". To stay below it, set start above your own highest number, and"
                                : "Check that those IDs have this tag's epoch and bits. To leave the row aside,")
                        + " set " + property(tag.name(), "check-data") + " to false for one start.");
    }

    /** Warns of a column that the check can't use, or that has no unique index. */
    void flawsOf(IdColumn column) {
        Facts facts = column.facts();
        if (facts == null || facts.access() == Access.BY_HAND) {
            return;
        }
        if (!facts.tellScopeOf(tag.format(), scopeFormats)) {
            LOG.warn("Tag " + quote(tag.name()) + " is not compared with " + column.name()
                    + (scopeFormats
                            ? " wherever its IDs leave out a part of "
                                    + tag.format().scope()
                            : ", since its IDs don't print " + tag.format().unprintedScope())
                    + ", and that table has no plain column for it. Set "
                    + property(tag.name(), "floor-query") + " to check by hand.");
        } else if (facts.uniqueUnder() == null) {
            LOG.warn("The column " + column.name() + " holds IDs of tag " + quote(tag.name())
                    + ", but has no unique index, which is the last defence against a repeat."
                    + (facts.access() == Access.UNINDEXED
                            ? " Without an index, it is compared with the counter only while the tag is new."
                            : ""));
        }
    }

    SetupException unread(String state, StoreUnavailableException cause) {
        return new SetupException(
                "Tag " + quote(tag.name()) + " " + state + ", and could not find the highest of its IDs. "
                        + cause.getMessage(),
                "If time ran out, give the column a unique index, or raise id-starter.startup-timeout. Or set "
                        + property(tag.name(), "floor-query") + " to select the highest ID, and check-data to false.",
                cause);
    }
}
