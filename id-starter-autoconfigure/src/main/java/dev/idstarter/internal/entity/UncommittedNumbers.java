package dev.idstarter.internal.entity;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.tag.CountsAhead;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The gapless numbers that entities have taken in one transaction.
 *
 * <p>Invariant: only the transaction's thread uses an instance. The transaction commits only if each number's row was
 * written, or the series would have a gap. No object keeps a number that a rollback gave back, or saving the object
 * again would repeat it.
 */
final class UncommittedNumbers implements TransactionSynchronization {

    private record TagAndValue(String tag, Object value) {}

    /** Equal numbers of other scopes or periods differ in {@code paths}, the values that chose the counter. */
    private record NumberKey(TagAndValue id, List<@Nullable Object> paths) {}

    /** The write that a number needs before the commit. */
    enum Due {
        INSERT,
        /** An insert or an update, for a number that the application has asked for. */
        SAVE,
        /** None that the starter could see, since no framework that it serves maps the class. */
        NOTHING
    }

    private static final class TakenNumber {
        final SequenceMember member;
        final NumberKey key;
        final Object value;
        final @Nullable Object unset;
        final Due due;
        final IdentityHashMap<Object, SequenceMember> holders = new IdentityHashMap<>(2);
        boolean checkedBySession;
        boolean stored;

        TakenNumber(SequenceMember member, Object entity, NumberKey key, Due due) {
            this.member = member;
            this.key = key;
            this.value = key.id().value();
            this.unset = member.get(entity);
            this.due = due;
        }
    }

    /** How many numbers had been taken, and how many stored, at a savepoint. */
    private record Counts(int taken, int stored) {}

    private final RevokedNumbers revoked;
    private final List<TakenNumber> taken = new ArrayList<>();
    private final List<TakenNumber> stored = new ArrayList<>();
    private final Map<NumberKey, List<TakenNumber>> byKey = new HashMap<>();
    private final IdentityHashMap<Object, List<TakenNumber>> byHolder = new IdentityHashMap<>();

    /** For each value that was taken, a session that can read the paths of another entity with that value. */
    private final Map<TagAndValue, OrmSession> readers = new HashMap<>();

    /** The numbers that are still due to be saved, by value. */
    private final Map<Object, Set<TakenNumber>> unsaved = new HashMap<>();

    private final IdentityHashMap<Object, Counts> savepoints = new IdentityHashMap<>();

    /** For each batch that is not sent yet, how many numbers had been taken when it last grew. */
    private final IdentityHashMap<Object, Integer> batches = new IdentityHashMap<>(2);

    private @Nullable TakenNumber rolledBackInABatch;

    /** The tags that have been allowed to count ahead. A rollback to a savepoint may leave one ahead again, so each stays. */
    private final Set<CountsAhead> countingAhead = new HashSet<>();

    /** Always the same instance, so that a session registers the check only once. */
    private final Runnable allStoredCheck = this::requireAllStored;

    private UncommittedNumbers(RevokedNumbers revoked) {
        this.revoked = revoked;
    }

    /** Null until the thread's transaction has taken a number. */
    static @Nullable UncommittedNumbers current(RevokedNumbers revoked) {
        return (UncommittedNumbers) TransactionSynchronizationManager.getResource(revoked);
    }

    /** Null if there is no transaction. A gapless series refuses that, so only a test's mock of one gets here. */
    static @Nullable UncommittedNumbers open(RevokedNumbers revoked) {
        UncommittedNumbers numbers = current(revoked);
        if (numbers == null
                && TransactionSynchronizationManager.isSynchronizationActive()
                && TransactionSynchronizationManager.isActualTransactionActive()) {
            numbers = new UncommittedNumbers(revoked);
            TransactionSynchronizationManager.registerSynchronization(numbers);
            TransactionSynchronizationManager.registerSynchronization(numbers.new CommitCheck());
            numbers.resume();
        }
        return numbers;
    }

    void add(
            SequenceMember member,
            Object entity,
            Object value,
            List<@Nullable Object> paths,
            OrmSession session,
            Due due) {
        NumberKey key = new NumberKey(new TagAndValue(member.tag(), value), paths);
        TakenNumber number = new TakenNumber(member, entity, key, due);
        taken.add(number);
        byKey.computeIfAbsent(key, same -> new ArrayList<>(1)).add(number);
        readers.put(key.id(), session);
        hold(number, member, entity);
        number.checkedBySession = session.checkAfterLastInsert(allStoredCheck);
        awaitRow(number);
        if (due == Due.NOTHING) {
            markStored(number);
        }
    }

    /** While rows pile up unwritten, as in a loop of {@code persist}, their numbers need no write each either. */
    void aboutToTakeFrom(CountsAhead tag) {
        if (withoutRow() > 0) {
            countingAhead.add(tag);
            tag.countAhead(true);
        }
    }

    private void hold(TakenNumber number, SequenceMember member, Object entity) {
        if (number.holders.put(entity, member) == null) {
            byHolder.computeIfAbsent(entity, same -> new ArrayList<>(1)).add(number);
        }
    }

    private void awaitRow(TakenNumber number) {
        number.stored = false;
        if (number.due == Due.SAVE) {
            unsaved.computeIfAbsent(number.value, same -> new LinkedHashSet<>()).add(number);
        }
    }

    private void markStored(TakenNumber number) {
        number.stored = true;
        stored.add(number);
        stopAwaiting(number);
        countingAhead.forEach(tag -> tag.countAhead(false));
    }

    private void stopAwaiting(TakenNumber number) {
        unsaved.computeIfPresent(
                number.value, (value, equal) -> equal.remove(number) && equal.isEmpty() ? null : equal);
    }

    void batched(Object batch, boolean pending) {
        batches.put(batch, pending ? taken.size() : 0);
    }

    int withoutRow() {
        return taken.size() - stored.size();
    }

    boolean hasUnsaved() {
        return !unsaved.isEmpty();
    }

    /** Counts one number that is due to be saved, if there is one of this value, as stored. */
    void saved(Object value) {
        Set<TakenNumber> equal = unsaved.get(value);
        if (equal != null) {
            markStored(equal.iterator().next());
        }
    }

    /** If the member holds a number of this transaction, adds the entity, which may be a copy, to the number's holders. */
    void addHolder(SequenceMember member, Object entity, ZoneId zone, boolean isStored) {
        for (TakenNumber number : find(member, entity, zone)) {
            hold(number, member, entity);
            if (isStored && !number.stored) {
                markStored(number);
            }
        }
    }

    boolean awaitsRow(SequenceMember member, Object entity, ZoneId zone) {
        return find(member, entity, zone).stream().anyMatch(number -> !number.stored);
    }

    private List<TakenNumber> find(SequenceMember member, Object entity, ZoneId zone) {
        Object value = member.get(entity);
        TagAndValue id = value == null ? null : new TagAndValue(member.tag(), value);
        OrmSession reader = readers.get(id);
        if (id == null || reader == null) {
            return List.of();
        }
        List<TakenNumber> own = new ArrayList<>(byHolder.getOrDefault(entity, List.of()));
        own.removeIf(number -> !number.key.id().equals(id));
        return !own.isEmpty()
                ? own
                : byKey.getOrDefault(new NumberKey(id, member.paths().read(entity, reader, zone)), List.of());
    }

    private void requireAllStored() {
        requireStored(number -> true);
    }

    private void requireStored(Predicate<TakenNumber> due) {
        if (rolledBackInABatch != null) {
            throw new IdGenerationException(
                    rolledBackInABatch.member.label() + " took "
                            + quote(rolledBackInABatch.value.toString()) + " from the gapless tag "
                            + quote(rolledBackInABatch.member.tag())
                            + ". A rollback to a savepoint gave it back while its row was still in a batch. The transaction is"
                            + " rolled back, since the number would repeat. Flush the batch after each insert within a savepoint.");
        }
        for (TakenNumber number : taken) {
            if (!number.stored && due.test(number)) {
                throw new IdGenerationException(number.member.label() + " took " + quote(number.value.toString())
                        + " from the gapless tag " + quote(number.member.tag())
                        + ", but no row was " + (number.due == Due.INSERT ? "inserted" : "saved")
                        + " with it. The transaction is rolled back, since it would leave a gap. "
                        + (number.due == Due.INSERT
                                ? "Check an entity before you save it, or save each in a transaction of its own."
                                : "Save the entity that assign returns, in the same transaction."));
            }
        }
    }

    @Override
    public void savepoint(Object savepoint) {
        savepoints.put(savepoint, new Counts(taken.size(), stored.size()));
    }

    /** A savepoint that is not known is older than the first number. */
    @Override
    public void savepointRollback(Object savepoint) {
        Counts target = savepoints.getOrDefault(savepoint, new Counts(0, 0));
        if (target.taken() < taken.size() && batches.values().stream().anyMatch(count -> count > target.taken())) {
            rolledBackInABatch = taken.get(target.taken());
        }
        rollBackTo(target);
    }

    /** An unknown outcome counts as a rollback, because unsetting a committed number repeats no ID. */
    @Override
    public void afterCompletion(int status) {
        suspend();
        if (status != STATUS_COMMITTED) {
            rollBackTo(new Counts(0, 0));
        }
    }

    private void rollBackTo(Counts savepoint) {
        removeFrom(stored, savepoint.stored()).forEach(this::awaitRow);
        for (TakenNumber number : removeFrom(taken, savepoint.taken())) {
            Objects.requireNonNull(byKey.get(number.key)).remove(number);
            stopAwaiting(number);
            number.holders.forEach((entity, member) -> {
                Objects.requireNonNull(byHolder.get(entity)).remove(number);
                unset(number, entity, member);
            });
        }
    }

    private void unset(TakenNumber number, Object entity, SequenceMember member) {
        if (!number.value.equals(member.get(entity))) {
            return;
        }
        if (entity instanceof Record) {
            revoked.add(member, entity);
        } else {
            member.set(entity, number.unset);
        }
    }

    private static List<TakenNumber> removeFrom(List<TakenNumber> numbers, int index) {
        List<TakenNumber> tail = numbers.subList(Math.min(index, numbers.size()), numbers.size());
        List<TakenNumber> removed = List.copyOf(tail);
        tail.clear();
        return removed;
    }

    @Override
    public void suspend() {
        TransactionSynchronizationManager.unbindResourceIfPossible(revoked);
    }

    @Override
    public void resume() {
        TransactionSynchronizationManager.bindResource(revoked, this);
    }

    /** Runs before the application's callbacks, since one of them may save the entity again. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE;
    }

    /** A separate synchronization, because the check must run last, after MyBatis has sent its batch. */
    private final class CommitCheck implements TransactionSynchronization {

        @Override
        public void beforeCommit(boolean readOnly) {
            requireStored(number -> !number.checkedBySession);
        }
    }
}
