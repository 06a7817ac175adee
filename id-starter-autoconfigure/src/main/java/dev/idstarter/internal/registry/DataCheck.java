package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Raise;
import dev.idstarter.internal.engine.guard.ScopeRecovery;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.rows.AllScopes;
import dev.idstarter.internal.engine.rows.ApplicationRows;
import dev.idstarter.internal.engine.rows.IdColumn;
import dev.idstarter.internal.engine.rows.IdColumn.Access;
import dev.idstarter.internal.engine.rows.IdColumn.Facts;
import dev.idstarter.internal.engine.rows.RowSearch;
import dev.idstarter.internal.engine.rows.StoredId;
import dev.idstarter.internal.engine.tag.Floor;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.Reset;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Compares one open tag's counter with the application's rows, and lets it go on above them.
 *
 * <p>Invariant: a counter is raised only for a row that was read before the counter was. A row that another node has
 * issued is then never above the counter, however busy that node is. Rows are read on the calling thread, under this
 * object's monitor.
 */
public final class DataCheck {

    private static final Log LOG = LogFactory.getLog(DataCheck.class);

    private final TagSpec spec;
    private final Guard<?> guard;
    private final TagContext tag;
    private final Raise raise;
    private final Duration limit;
    private final DataCheckReports reports;

    /** Whether the tag was new to its store when this node opened it, or has never had its rows checked. */
    private final boolean isNew;

    /** The counters before this node reserved anything. */
    private final Map<LocalDate, Long> atOpening;

    DataCheck(TagSpec spec, Guard<?> guard, Duration limit) {
        this.spec = spec;
        this.guard = guard;
        this.tag = guard.tag();
        this.raise = new Raise(guard);
        this.limit = limit;
        this.reports = new DataCheckReports(
                tag, !guard.known().settings().isSnowflake(), spec.strategy().scopeFormats());
        this.isNew = guard.store().keepsRecords() && guard.known().notes().containsKey(TagRecord.ROWS_UNCHECKED);
        this.atOpening = guard.watch().highestSeen();
    }

    /**
     * Checks further columns of the tag, together with those that it has. If this throws, they are not added.
     *
     * @throws SetupException if the tag must not issue
     */
    public synchronized void add(List<IdColumn> further) {
        List<IdColumn> added = spec.checkData() ? further : List.of();
        List<IdColumn> columns =
                Stream.concat(guard.rows().columns().stream(), added.stream()).toList();
        try {
            if (!tag.gate().permit().isShut()) {
                added.forEach(reports::flawsOf);
                check(columns, isNew);
            } else if (isStoppedForAnEarlierPeriod()) {
                checkWhileStopped(columns);
            }
        } catch (StoreUnavailableException e) {
            if (isNew && spec.floorQuery() == null) {
                throw reports.unread("is new to its store", e);
            }
            LOG.warn("Tag " + quote(tag.name()) + " was not compared with its rows. " + e.getMessage());
        }
        added.forEach(guard.rows()::add);
    }

    public boolean hasScopeFormats() {
        return spec.strategy().scopeFormats();
    }

    /** Whether a string could be an ID of both tags. */
    public boolean mayPrintIdsOf(DataCheck other) {
        return hasScopeFormats() || other.hasScopeFormats() || tag.format().overlaps(other.tag.format());
    }

    /** Whether a counter that is raised without need leaves a gap that the tag has promised not to have. */
    public boolean isGapless() {
        return guard.issuer().needsTransaction();
    }

    /** The last of the rows that follow this number without a wide gap, or lie below it; null if there are none today. */
    @Nullable
    Floor highestRow(long known) {
        LocalDate today = tag.clock().today();
        RowSearch search = search(today, tag.capacity().unused());
        guard.rows().columns().forEach(search::includeAll);
        StoredId highest = search.find(known).highest();
        return highest == null ? null : new Floor(today, highest.number());
    }

    private void check(List<IdColumn> all, boolean thorough) {
        List<IdColumn> columns = readable(all);
        if (!guard.store().keepsRecords()) {
            new LeasedDataCheck(guard, columns, limit).run();
            return;
        }
        ScopeRecovery scopes = guard.scopes();
        if (scopes != null && thorough) {
            raiseScopesOfUnindexed(scopes, columns);
        }
        if (guard.recovery().canBeRaised()) {
            TagClock clock = tag.clock();
            LocalDate today = clock.today();
            skipAboveRows(columns, today, thorough);
            check(columns, today, thorough);
            checkLaggingCounters(columns, today);
            // A node whose clock is ahead may have begun the next period.
            LocalDate latest = clock.dayAt(clock.store().limit());
            if (latest.isAfter(today)
                    && tag.format().hasDate()
                    && !spec.strategy().numbersOtherDays()) {
                check(columns, latest, false);
            }
        }
        StopMark cleared = Restore.clearedMark(guard.known());
        if (scopes != null && cleared != null) {
            ApplicationRows rows = new ApplicationRows();
            columns.forEach(rows::add);
            scopes.raiseAboveRows(rows, cleared, true);
        }
        TagRecord known = guard.known();
        if (!known.withRowsChecked().equals(known) && (!columns.isEmpty() || !spec.checkData())) {
            onStore(() -> Records.update(
                    guard.store().records(), tag.name(), record -> record == null ? null : record.withRowsChecked()));
        }
    }

    private void check(List<IdColumn> columns, LocalDate day, boolean thorough) {
        long unused = tag.capacity().unused();
        long before = stored(day);
        boolean series = spec.strategy().numbersOtherDays();
        // A series that has no row yet looks at the application's rows when it creates one.
        if (before == Long.MAX_VALUE || (series && before <= unused)) {
            return;
        }
        if (thorough
                && before < unused
                && guard.known().hasOpened(tag.format().reset().periodOf(day))) {
            // The operator has raised start after a refusal, which had left the counter behind.
            raiseAbove(new Floor(day, unused), "its start");
        }
        boolean hasReserved = tag.reservations().succeeded().count() > 0;
        long own = hasReserved
                ? Math.min(before, atOpening.getOrDefault(tag.format().reset().periodOf(day), 0L))
                : before;
        long counter = Math.max(unused, own);
        long from = Math.min(counter, guard.issuer().clockFloor().orElse(counter));
        RowSearch.Found found = find(search(day, from), columns, thorough, () -> stored(day), before);
        StoredId highest = found.highest();
        if (found.far() != null) {
            reports.farRow(
                    found.far(),
                    thorough && !series && spec.floorQuery() == null,
                    highest == null ? Math.max(unused, before) : highest.number());
        }
        if (highest == null) {
            return;
        }
        if (highest.number() <= counter) {
            // Another worker's reservation lies above the row, and hides that the row's own may have been lost.
            guard.issuer().skipPast(highest.number());
        } else if (highest.number() > stored(day) || (thorough && hasReserved && !series)) {
            raiseAbove(new Floor(day, highest.number()), "the row with " + highest);
        } else if (tag.reservations().succeeded().count() > 0 && !series) {
            // The row may be another node's, or lie in what this node reserved before it knew of the column.
            onStore(() -> {
                guard.recovery().raise(day, highest.number());
                return true;
            });
            tag.gate().renew();
        } else {
            guard.issuer().skipPast(highest.number());
        }
    }

    /** The steps that resume a tag by hand mend only the period of its mark, and no check follows them. */
    private boolean isStoppedForAnEarlierPeriod() {
        Loss stop = guard.stop();
        return stop != null
                && stop.witnessed()
                && stop.mark().period().isBefore(tag.clock().period())
                && guard.store().keepsRecords()
                && guard.recovery().canBeRaised();
    }

    /** The mark keeps the tag stopped, so this may create today's counter. */
    private void checkWhileStopped(List<IdColumn> all) {
        List<IdColumn> columns = readable(all);
        LocalDate today = tag.clock().today();
        long counter = Math.max(
                tag.capacity().unused(), onStore(() -> raise.stored(today)).orElse(0));
        StoredId highest = find(search(today, counter), columns, isNew, () -> counter, counter)
                .highest();
        if (highest != null && highest.number() > counter) {
            raiseAbove(new Floor(today, highest.number()), "the row with " + highest);
        }
    }

    private RowSearch search(LocalDate day, long above) {
        return new RowSearch(tag.format().printer(day), guard.issuer()::reach, above, limit);
    }

    private RowSearch.Found find(
            RowSearch search, List<IdColumn> columns, boolean thorough, LongSupplier counterNow, long reserved) {
        try {
            for (IdColumn column : columns) {
                if (thorough) {
                    search.includeAll(column);
                } else {
                    search.includeIndexed(column, counterNow);
                }
            }
            return search.find(reserved);
        } catch (StoreUnavailableException e) {
            throw search.sawRowsAhead() ? reports.unread("is behind its rows", e) : e;
        }
    }

    /**
     * Skips from the last row, if the counter from which a restore has skipped was older than the rows. A row between
     * the end of that skip and the counter has been issued since, so nodes that race skip once.
     */
    private void skipAboveRows(List<IdColumn> columns, LocalDate today, boolean thorough) {
        Floor from = Restore.skippedFrom(guard.known());
        Reset reset = tag.format().reset();
        if (from == null || !reset.periodOf(from.day()).equals(reset.periodOf(today))) {
            return;
        }
        long before = stored(today);
        if (before == Long.MAX_VALUE || before <= tag.capacity().unused()) {
            return;
        }
        StoredId last = find(search(today, from.number()), columns, thorough, from::number, before)
                .highest();
        if (last != null) {
            long stored = stored(today);
            long above = guard.issuer().afterRestore(last.number());
            boolean issuedSince = last.number() > guard.issuer().afterRestore(from.number()) && last.number() <= stored;
            if (!issuedSince && above > stored) {
                raiseAbove(new Floor(today, above), "the row with " + last + " when it was restored");
            }
        }
    }

    /** One shard can be behind its rows while another is above them all. */
    private void checkLaggingCounters(List<IdColumn> columns, LocalDate today) {
        List<Long> pending = guard.issuer().pendingBelowHighest();
        RowSearch search = search(today, 0);
        List<StoredId> found = columns.stream()
                .flatMap(column -> search.lookUp(column, pending).stream())
                .toList();
        if (!found.isEmpty() && onStore(() -> guard.verify(tag.gate().permit(), null, true) != null)) {
            List<Long> stillPending = guard.issuer().pendingBelowHighest();
            found.stream()
                    .filter(id -> stillPending.contains(id.number()))
                    .findFirst()
                    .ifPresent(id -> onStore(() -> raise.stored(today))
                            .ifPresent(highest -> raiseAbove(new Floor(today, highest), "the row with " + id)));
        }
    }

    /** A counter that is lost or passed counts as above every row, since a check must not bring it back. */
    private long stored(LocalDate day) {
        return onStore(() -> raise.stored(day)).orElse(Long.MAX_VALUE);
    }

    private void raiseAbove(Floor floor, String witness) {
        try {
            onStore(() -> {
                raise.above(floor, witness);
                return true;
            });
        } catch (StoreUnavailableException e) {
            throw new SetupException(
                    "Tag " + quote(tag.name()) + " is behind " + witness + ", and could not be raised. "
                            + e.getMessage(),
                    "Start again when the store answers.",
                    e);
        }
    }

    private void raiseScopesOfUnindexed(ScopeRecovery scopes, List<IdColumn> columns) {
        List<IdColumn> unindexed = columns.stream()
                .filter(column -> facts(column).access() == Access.UNINDEXED
                        && facts(column).tellScopeOf(tag.format()))
                .toList();
        List<AllScopes.Last> lasts = AllScopes.read(
                tag.format(), unindexed, tag.capacity().unused(), tag.capacity().highest(), limit);
        for (AllScopes.Last last : lasts) {
            long number = last.id().number();
            // The row that this creates would otherwise have begun after the skip.
            boolean skips = !scopes.isGapless()
                    && guard.known()
                            .mayHaveLostRowsOf(
                                    tag.format().reset().periodOf(last.printer().day()));
            onStore(() -> {
                scopes.raise(last.printer(), skips ? guard.issuer().afterRestore(number) : number);
                return true;
            });
        }
        if (!lasts.isEmpty()) {
            LOG.warn("Tag " + quote(tag.name()) + " goes on above the rows that it has found for "
                    + grouped(lasts.size()) + " of its counters, such as "
                    + lasts.get(0).id() + ".");
        }
    }

    private static List<IdColumn> readable(List<IdColumn> columns) {
        return columns.stream().filter(column -> column.facts() != null).toList();
    }

    private static Facts facts(IdColumn column) {
        return Objects.requireNonNull(column.facts());
    }

    private <T> T onStore(Supplier<T> work) {
        return guard.store().atStartUp("compare tag " + quote(tag.name()) + " with its rows", work);
    }
}
