package dev.idstarter.internal.engine.tag;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.store.Refusals;
import dev.idstarter.internal.engine.store.StoreExecutor.Outcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * Lets the callers that arrive during one transaction share the next.
 *
 * <p>Invariant: the queue, the count of transactions and each group are guarded by this object's monitor. A transaction begins
 * after every caller in its group has arrived, and each number that it commits is offered to one request. A request takes
 * the first answer that it gets, so numbers for one that has given up are a gap, never a repeat.
 */
public final class GroupCommit {

    /** Where committed numbers come from. Called on a store thread. */
    public interface Source {
        /** One to {@code most} numbers, from one transaction. */
        Run takeSome(int most);

        List<Run> takeAll(int count);

        /** As {@link #takeSome}, for one caller that is likely to come back for more. */
        default Run takeRun(int most) {
            return takeSome(most);
        }
    }

    /** The requests of one attempt. It is closed once: by gathering, or by an attempt that was overdue before it began. */
    private static final class Group {
        List<Request> requests = List.of();
        boolean closed;
    }

    private final TagContext tag;
    private final Source source;
    private final int mostTransactions;
    private final LongAdder issued = new LongAdder();
    private final Deque<Request> queue = new ArrayDeque<>(4);
    private final List<Group> open = new ArrayList<>(2);
    private int transactions;
    /** Transactions that have yet to gather their group, and so will serve whoever arrives now. */
    private int ungathered;

    /**
     * Starts with no transaction open.
     *
     * @param mostTransactions how many transactions may be open at once
     */
    public GroupCommit(TagContext tag, Source source, int mostTransactions) {
        this.tag = tag;
        this.source = source;
        this.mostTransactions = mostTransactions;
    }

    public List<Run> take(int count) {
        return take(count, true);
    }

    /** One to {@code most} numbers, from one transaction. */
    List<Run> takeUpTo(int most) {
        return take(most, false);
    }

    private List<Run> take(int count, boolean exact) {
        Request request;
        boolean launch;
        synchronized (this) {
            tag.gate().permit().requireOpen();
            request = new Request(tag, this, count, exact);
            queue.add(request);
            launch = ungathered == 0 && transactions < mostTransactions;
            if (launch) {
                transactions++;
                ungathered++;
            }
        }
        if (launch) {
            launch();
        }
        List<Run> runs = request.await(() -> withdraw(request));
        runs.forEach(run -> issued.add(run.count()));
        return runs;
    }

    private synchronized void withdraw(Request request) {
        queue.remove(request);
    }

    /** Fails the waiting callers if the tag has been stopped or closed. */
    public synchronized void gateChanged() {
        Supplier<IdGenerationException> refusal = tag.gate().permit().refusal();
        if (refusal != null) {
            queue.forEach(request -> request.refuse(refusal));
            queue.clear();
            open.forEach(group -> group.requests.forEach(request -> request.refuse(refusal)));
        }
    }

    private void launch() {
        Group group = new Group();
        tag.lane().submit(() -> commit(gather(group)), outcome -> ended(group, outcome), late -> {});
    }

    /** Takes the batch at the head of the queue, or else all the single requests up to the first batch. */
    private synchronized List<Request> gather(Group group) {
        if (!close(group)) {
            return List.of();
        }
        List<Request> requests = new ArrayList<>();
        while (!queue.isEmpty()
                && (requests.isEmpty()
                        || (requests.get(0).count() == 1 && queue.element().count() == 1))) {
            Request request = queue.remove();
            if (!request.isAnswered()) {
                requests.add(request);
            }
        }
        group.requests = requests;
        open.add(group);
        return requests;
    }

    private boolean close(Group group) {
        if (group.closed) {
            return false;
        }
        group.closed = true;
        ungathered--;
        return true;
    }

    /** Returns one answer per request, in order, for as many as the row had numbers. */
    private List<List<Run>> commit(List<Request> group) {
        if (group.isEmpty()) {
            return List.of();
        }
        Request first = group.get(0);
        if (first.count() > 1) {
            return List.of(first.isExact() ? source.takeAll(first.count()) : List.of(source.takeRun(first.count())));
        }
        Run run = source.takeSome(group.size());
        List<List<Run>> answers = new ArrayList<>(run.count());
        for (int i = 0; i < run.count(); i++) {
            answers.add(List.of(new Run(run.printer(), run.number(i), 1, 1)));
        }
        return answers;
    }

    private void ended(Group ending, Outcome<List<List<Run>>> outcome) {
        List<Request> group;
        synchronized (this) {
            close(ending);
            group = ending.requests;
        }
        List<List<Run>> answers = outcome.value() != null ? outcome.value() : List.of();
        Throwable failure = outcome.failure();
        long pause = group.isEmpty() ? 0 : tag.reservations().record(outcome);
        boolean refused = failure != null && Refusals.isRefusal(failure);
        boolean goOn;
        synchronized (this) {
            open.remove(ending);
            for (int i = group.size() - 1; i >= answers.size(); i--) {
                if (!refused && !group.get(i).isAnswered()) {
                    queue.addFirst(group.get(i));
                }
            }
            goOn = !queue.isEmpty();
            if (goOn) {
                ungathered++;
            } else {
                transactions--;
            }
        }
        for (int i = 0; i < answers.size(); i++) {
            group.get(i).grant(answers.get(i));
        }
        if (failure != null && refused) {
            group.forEach(request -> request.refuse(Refusals.again(failure)));
        }
        if (goOn && (pause == 0 || refused)) {
            launch();
        } else if (goOn) {
            tag.executor().after(pause, this::launch);
        }
    }

    public long issued() {
        return issued.sum();
    }

    public synchronized boolean isIdle() {
        return transactions == 0;
    }
}
