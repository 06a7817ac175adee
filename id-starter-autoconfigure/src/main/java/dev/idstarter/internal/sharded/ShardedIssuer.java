package dev.idstarter.internal.sharded;

import dev.idstarter.internal.engine.Issuer;
import dev.idstarter.internal.engine.Rate;
import dev.idstarter.internal.engine.Run;
import dev.idstarter.internal.engine.Strategy;
import dev.idstarter.internal.engine.TagContext;
import dev.idstarter.internal.engine.Verifier;
import dev.idstarter.internal.engine.Verifier.Check;
import dev.idstarter.internal.sharded.ShardStore.Reading;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Supplier;

/** A sharded-step tag's generator. It holds no numbers: each ID is committed before it is returned. */
final class ShardedIssuer extends Issuer implements Verifier.Subject<String, Supplier<Reading>> {

    /** A second transaction hides the first one's commit; more would take the threads that other tags need. */
    private static final int LANES = 2;

    private final TagContext tag;
    private final Shards shards;
    private final SeenRows seen;
    private final GroupCommit commits;
    private final Verifier<String, Supplier<Reading>> verifier;
    private final Rate rate;

    ShardedIssuer(TagContext tag, Shards shards, SeenRows seen, Verifier<String, Supplier<Reading>> verifier) {
        super(tag);
        this.tag = tag;
        this.shards = shards;
        this.seen = seen;
        this.commits = new GroupCommit(tag, shards, Math.min(LANES, seen.shards()));
        this.verifier = verifier;
        this.rate = new Rate(tag.link().clock(), Rate.USUAL_SPAN);
    }

    @Override
    public void warmUp() {
        tag.gate().onChange(commits::gateChanged);
        verifier.add(this);
    }

    @Override
    protected List<Run> take(int count) {
        return commits.take(count);
    }

    @Override
    public boolean isTroubled() {
        return tag.isTroubled();
    }

    @Override
    public Check<String, Supplier<Reading>> check() {
        return shards.check(() -> {
            if (commits.isIdle()) {
                tag.monitor().reachable();
            }
        });
    }

    @Override
    protected Stock stock() {
        LocalDate today = tag.today();
        LocalDate period = tag.format().reset().periodOf(today);
        boolean full = seen.room(today, tag.capacity().highest()) == 0;
        synchronized (rate) {
            long issued = commits.issued();
            return new Stock(period, issued, 0, rate.update(issued), seen.highestIn(period), full);
        }
    }

    @Override
    protected Strategy strategy() {
        return Strategy.SHARDED_STEP;
    }
}
