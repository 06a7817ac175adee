package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.rows.IdColumn;
import dev.idstarter.internal.engine.rows.RowSearch;
import dev.idstarter.internal.engine.rows.StoredId;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.Reset;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;

/**
 * The {@link DataCheck} of a tag whose counter another party keeps. Only a new range shows where that counter stands, and
 * it can't be raised from here.
 */
record LeasedDataCheck(Guard<?> guard, List<IdColumn> columns, Duration limit) {

    void run() {
        Issuer issuer = guard.issuer();
        issuer.prefill();
        issuer.awaitReady();
        TagContext tag = guard.tag();
        LocalDate today = tag.clock().today();
        if (issuer.status().buffered() == 0) {
            RowSearch.Found any = search(today, 0);
            if (any.highest() == null && any.far() == null) {
                return;
            }
            issuer.nextString();
        }
        long leased =
                guard.watch().highestSeen().getOrDefault(tag.format().reset().periodOf(today), 0L);
        StoredId highest =
                search(today, Math.max(0, leased - issuer.status().buffered())).highest();
        if (highest == null) {
            return;
        }
        tag.gate().renew();
        ParsedId next = issuer.parse(issuer.nextString());
        Reset reset = tag.format().reset();
        if (next.number() <= highest.number()
                && reset.periodOf(next.date().orElse(today)).equals(reset.periodOf(today))) {
            throw new SetupException(
                    "Tag " + quote(tag.name()) + " is at " + grouped(next.number()) + ", behind the row with " + highest
                            + ", and its counter in the " + guard.store().name() + " store can't be raised from here.",
                    "Raise it above " + grouped(highest.number())
                            + " where it is kept: on a range server, call idsresume with highestId. If the row is not this tag's, set "
                            + property(tag.name(), "check-data") + " to false.");
        }
    }

    private RowSearch.Found search(LocalDate today, long counter) {
        RowSearch search = new RowSearch(guard.tag().format().printer(today), guard.issuer()::reach, counter, limit);
        columns.forEach(column -> search.includeIndexed(column, () -> counter));
        return search.find(counter);
    }
}
