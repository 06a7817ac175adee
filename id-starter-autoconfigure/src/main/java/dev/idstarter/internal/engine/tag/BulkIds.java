package dev.idstarter.internal.engine.tag;

import dev.idstarter.IdGenerator;
import dev.idstarter.internal.engine.tag.Gate.Permit;
import dev.idstarter.internal.format.IdPrinter;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/**
 * The IDs for the rows of one transaction, from a tag that would otherwise commit for each. One thread uses an instance.
 *
 * <p>Invariant: every held number is committed, and is issued only under the permit that it was asked for with, and
 * before its day has passed. Beyond the rows that the caller has announced, at most an eighth of what was used is held.
 */
public final class BulkIds implements IdGenerator {

    /** A generator whose single IDs cost a commit each, and whose numbers may be skipped. */
    public interface Source {
        BulkIds forBulk();
    }

    /** Up to this many rows take their IDs singly. After them, one more ID is taken ahead for each such count. */
    private static final int FEW = 8;

    private record Held(IdPrinter printer, long number) {}

    private final Issuer issuer;
    private final TagContext tag;
    private final GroupCommit commits;
    private final Queue<Held> held = new ArrayDeque<>();
    private Permit permit;
    private int used;
    private int expected = 1;

    public BulkIds(Issuer issuer, TagContext tag, GroupCommit commits) {
        this.issuer = issuer;
        this.tag = tag;
        this.commits = commits;
        this.permit = tag.gate().permit();
    }

    /** Says how many rows are known to need an ID, counting that of the next call. */
    public void expect(int rows) {
        expected = rows;
    }

    @Override
    public String tag() {
        return issuer.tag();
    }

    @Override
    public long nextLong() {
        issuer.requireLong();
        if (!prepareNext()) {
            return issuer.nextLong();
        }
        Held next = held.remove();
        return next.printer().toLong(next.number());
    }

    @Override
    public String nextString() {
        if (!prepareNext()) {
            return issuer.nextString();
        }
        Held next = held.remove();
        return next.printer().toText(next.number());
    }

    /** Returns whether the next ID is held. If not, it is to be taken singly. */
    private boolean prepareNext() {
        if (!held.isEmpty() && isOutdated(held.element())) {
            held.clear();
            // The dropped numbers have used up what the rows so far allow to be skipped.
            used = 0;
        }
        if (held.isEmpty()) {
            int grown = Math.min(Issuer.LARGEST_BATCH, 1 + used / FEW);
            permit = tag.gate().permit();
            if (expected > Math.max(FEW, grown)) {
                hold(commits.take(Math.min(Issuer.LARGEST_BATCH, expected)));
            } else if (grown > 1) {
                hold(commits.takeUpTo(grown));
            }
        }
        used++;
        return !held.isEmpty();
    }

    private boolean isOutdated(Held next) {
        return !tag.gate().isCurrent(permit)
                || (tag.format().hasDate()
                        && next.printer().day().isBefore(tag.clock().today()));
    }

    private void hold(List<Run> runs) {
        Run.inOrder(runs, (position, printer, number) -> held.add(new Held(printer, number)));
    }
}
