package dev.idstarter.internal.strategy.sharded;

import static dev.idstarter.harness.Interleavings.explore;
import static dev.idstarter.harness.Race.require;

import dev.idstarter.IdGenerationException;
import dev.idstarter.harness.EngineRig;
import dev.idstarter.harness.Race;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.tag.GroupCommit;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdPrinter;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** The real group commit and link under a model checker, on a row that gives at most two numbers a transaction. */
class GroupCommitInterleavingIT {

    private static final class Node implements GroupCommit.Source {
        final Race race = new Race();
        final TagSettings settings = EngineRig.plain(8);
        final TagContext tag = TagContext.of(settings, settings.format("", 8), race.executor, Ceiling.NONE);
        final IdPrinter printer = tag.format().printer(LocalDate.EPOCH);
        final AtomicLong row = new AtomicLong();
        final GroupCommit commits;
        /** The numbers of each call, as a set of bits. */
        final long[] got = new long[3];

        volatile long lastBeforeStop = Long.MAX_VALUE;

        Node(int lanes) {
            commits = new GroupCommit(tag, this, lanes);
            tag.gate().onChange(commits::gateChanged);
        }

        @Override
        public Run takeSome(int most) {
            return takeAll(Math.min(2, most)).get(0);
        }

        @Override
        public List<Run> takeAll(int count) {
            return List.of(new Run(printer, row.getAndAdd(count) + 1, 1, count));
        }

        void call(int caller, int count) {
            long before = row.get();
            try {
                Run run = commits.take(count).get(0);
                require(run.count() == count, "a call gets as many numbers as it asked for");
                require(run.first() > before, "a call's transaction begins after the call");
                require(run.number(count - 1) <= row.get(), "a number is committed before it is issued");
                got[caller] = ((1L << count) - 1) << run.first();
                require(run.first() <= lastBeforeStop, "nothing that is committed after a stop is issued");
            } catch (IdGenerationException e) {
                require(tag.gate().permit().isShut(), "only a stopped tag refuses");
            }
        }

        void requireIssued(int count) {
            race.settle();
            require(Long.bitCount(got[0] | got[1] | got[2]) == count, "each caller has numbers of its own");
            require(tag.gate().permit().isShut() || row.get() == count, "no number is skipped");
            require(commits.isIdle(), "every lane ends");
        }
    }

    @Test
    void eachCommittedNumberGoesToOneCallerAndEveryCallerIsAnswered() {
        explore(100, () -> List.of(moreCallersThanTheRowServes(), aBatchBesideSinglesInTwoLanes(), aStop()));
    }

    private static Race moreCallersThanTheRowServes() {
        Node node = new Node(1);
        return node.race
                .caller(() -> node.call(0, 1))
                .caller(() -> node.call(1, 1))
                .caller(() -> node.call(2, 1))
                .storeThread()
                .after(() -> node.requireIssued(3));
    }

    private static Race aBatchBesideSinglesInTwoLanes() {
        Node node = new Node(2);
        return node.race
                .caller(() -> {
                    node.call(0, 1);
                    node.call(1, 1);
                })
                .caller(() -> node.call(2, 2))
                .storeThread()
                .storeThread()
                .after(() -> node.requireIssued(4));
    }

    private static Race aStop() {
        Node node = new Node(1);
        return node.race
                .caller(() -> node.call(0, 1))
                .caller(() -> {
                    node.tag.gate().shut(() -> new IdGenerationException("stopped"));
                    node.lastBeforeStop = node.row.get();
                    node.call(1, 1);
                })
                .storeThread()
                .after(() -> node.requireIssued(node.got[0] == 0 ? 0 : 1));
    }
}
