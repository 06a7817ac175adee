package dev.idstarter.internal.strategy.sharded;

import dev.idstarter.internal.engine.tag.BulkIds;
import dev.idstarter.internal.engine.tag.GroupCommit;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.Issuer.Figures;
import dev.idstarter.internal.engine.tag.Rate;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.TagContext;
import java.time.LocalDate;
import java.util.List;

/** A sharded-step tag's generator. It holds no numbers: each ID is committed before it is returned. */
final class ShardedIssuer extends Issuer implements BulkIds.Source {

    /** A second transaction hides the first one's commit; more would take the threads that other tags need. */
    private static final int TRANSACTIONS = 2;

    /** How many numbers the data check looks up, in one statement. */
    private static final int MOST_PENDING = 500;

    private final TagContext tag;
    private final ShardReserver shards;
    private final SeenRows seen;
    private final GroupCommit commits;
    private final Rate rate;

    ShardedIssuer(TagContext tag, ShardReserver shards, SeenRows seen) {
        super(tag, ShardedStrategy.NAME);
        this.tag = tag;
        this.shards = shards;
        this.seen = seen;
        this.commits = new GroupCommit(tag, shards, Math.min(TRANSACTIONS, seen.shards()));
        this.rate = new Rate(tag.clock().store(), Rate.USUAL_SPAN);
    }

    @Override
    public void start() {
        tag.gate().onChange(commits::gateChanged);
    }

    @Override
    protected List<Run> take(int count) {
        return commits.take(count);
    }

    @Override
    public BulkIds forBulk() {
        return new BulkIds(this, tag, commits);
    }

    @Override
    public void checked(boolean sound) {
        if (commits.isIdle()) {
            tag.reservations().reachable();
        }
        shards.retryFailedRows();
    }

    @Override
    public List<Long> pendingBelowHighest() {
        return seen.pendingBelowHighest(tag.clock().today(), Math.max(1, MOST_PENDING / seen.shards()));
    }

    @Override
    public boolean needsChecks() {
        return !seen.failed().isEmpty();
    }

    @Override
    protected Figures figures() {
        LocalDate today = tag.clock().today();
        LocalDate period = tag.format().reset().periodOf(today);
        boolean full = seen.room(today, tag.capacity().highest()) == 0;
        synchronized (rate) {
            long issued = commits.issued();
            return new Figures(period, issued, 0, rate.update(issued), seen.highestIn(period), full);
        }
    }
}
