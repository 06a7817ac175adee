package dev.idstarter.simulation;

import java.util.Objects;
import java.util.stream.Stream;

/**
 * The whole list of what {@code docs/guarantees.md} puts beyond the starter, in its words. Each is asked about one pair of
 * equal IDs, unless a {@link Lift} has ruled their repeat out.
 */
enum Excuse {

    /** A store forgot one of the two reservations, and no running node that had seen it checked before another wrote. */
    UNWITNESSED_LOSS("A store forgets, and nothing shows it") {
        @Override
        boolean covers(Issue first, Issue second, Ledger ledger) {
            return ledger.hasForgottenFormatOf(first, second)
                    || ledger.hasForgottenOldPeriodOf(first, second)
                    || ledger.deletions.stream()
                            .anyMatch(loss ->
                                    !loss.wasNoticedBy(first.node()) && loss.repeatsSkip(first, ledger.instances))
                    || ledger.losses.stream()
                            .anyMatch(loss -> loss.hides(first, second)
                                    || loss.repeatsSkip(first, ledger.instances)
                                    || (!Objects.equals(
                                                    first.node().setup.wrongTable(),
                                                    second.node().setup.wrongTable())
                                            && (loss.hidesTableOf(first) || loss.hidesTableOf(second)))
                                    || loss.hidesSharedWorker(first, ledger.instances)
                                    || (!first.tag().place().equals(second.tag().place())
                                            && (loss.hidesTagOf(first) || loss.hidesTagOf(second))));
        }
    },

    /** A store forgot a move, and an old node that had run through it all reserved before a new one could fence it again. */
    FORGOTTEN_FENCE("A store forgets a move while an old node is running") {
        @Override
        boolean covers(Issue first, Issue second, Ledger ledger) {
            return ledger.losses.stream()
                    .anyMatch(loss -> Stream.of(first, second)
                            .anyMatch(
                                    issue -> loss.unfenced.contains(issue.tag().place())
                                            && issue.node().started < loss.time
                                            && issue.time() > loss.time));
        }
    },

    /** The operator said {@code moved-from.store: none} of one of two tags that do overlap. */
    DECLARED_NEW("You set `moved-from.store: none` on a tag that overlaps another") {
        @Override
        boolean covers(Issue first, Issue second, Ledger ledger) {
            // A client may hold numbers from another server than its present one.
            boolean remote = first.node().isClient() || second.node().isClient();
            return (remote || !first.tag().place().equals(second.tag().place()))
                    && (ledger.wasDeclaredNew(first.tag()) || ledger.wasDeclaredNew(second.tag()));
        }
    },

    /** Two unrelated tags, one with no prefix: they are bare numbers, their templates differ, or one node lists both. */
    NO_PREFIX("Two tags print the same ID, and one has no prefix") {
        @Override
        boolean covers(Issue first, Issue second, Ledger ledger) {
            Tag one = first.tag();
            Tag other = second.tag();
            // A move between them may have been killed or forgotten, which leaves a tag without moved-from new.
            boolean undeclared =
                    !one.name().equals(other.name()) && one.movedFrom() == null && other.movedFrom() == null;
            return (one.prefix().isEmpty() || other.prefix().isEmpty())
                    && (undeclared || !ledger.areRelated(one, other))
                    && (one.isBareNumber()
                            || !one.format().equals(other.format())
                            || ledger.wereListedTogether(one, other));
        }
    },

    /** A chosen format is held only against the earlier ones of its own scope. */
    CHOSEN_ELSEWHERE("A scope chooses a format that another scope or tag prints") {
        @Override
        boolean covers(Issue first, Issue second, Ledger ledger) {
            return (first.tag().isChosen() || second.tag().isChosen())
                    && !(first.scope().equals(second.scope()) && ledger.areRelated(first.tag(), second.tag()));
        }
    };

    final String event;

    Excuse(String event) {
        this.event = event;
    }

    abstract boolean covers(Issue first, Issue second, Ledger ledger);
}
