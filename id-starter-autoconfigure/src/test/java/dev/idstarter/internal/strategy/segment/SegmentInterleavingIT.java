package dev.idstarter.internal.strategy.segment;

import static dev.idstarter.harness.Interleavings.explore;
import static dev.idstarter.harness.Race.require;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.harness.EngineRig;
import dev.idstarter.harness.Race;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.tag.Issuer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The real buffer, link and stop guard under a model checker, with each ordering. */
class SegmentInterleavingIT {

    private static final long FIRST_DAY = 20180730_000000L;
    private static final long SECOND_DAY = 20180731_000000L;
    private static final Instant MIDNIGHT = Instant.parse("2018-07-31T00:00:00Z");

    /** A node whose next fetch is two numbers away, and the IDs that its two callers get. */
    private static final class Scene extends SegmentFixture {
        /** A thread's blocks have two numbers once it has taken this many. */
        private static final int WARM = 16;

        final Race race;
        final Caller first = new Caller();
        final Caller second = new Caller();
        Issuer ids;
        volatile boolean pastMidnight;

        Scene(Race race, boolean perThread) {
            super(race);
            this.race = race;
            this.perThread = perThread;
            this.step = perThread ? 2 * WARM + 4 : 4;
            this.headroom = Duration.ZERO;
            this.prefill = false;
        }

        Race begin(TagSettings tag) {
            ids = open(tag);
            return race.before(() -> {
                for (int i = 0; perThread && i < WARM; i++) {
                    first.got(ids.nextLong());
                }
            });
        }

        void requireNoRepeat() {
            int i = 0;
            int j = 0;
            while (i < first.count && j < second.count) {
                require(first.taken[i] != second.taken[j], "no ID is issued twice");
                if (first.taken[i] < second.taken[j]) {
                    i++;
                } else {
                    j++;
                }
            }
        }
    }

    private static final class Caller {
        final long[] taken = new long[64];
        int count;

        long got(long id) {
            require(count == 0 || id > taken[count - 1], "a thread's IDs rise");
            taken[count++] = id;
            return id;
        }
    }

    private static void exploreBothOrderings(int runs, Function<Scene, Race> race) {
        explore(runs, () -> List.of(race.apply(new Scene(new Race(), false)), race.apply(new Scene(new Race(), true))));
    }

    @Test
    void callersThatRaceARefillGetDistinctRisingCommittedIds() {
        exploreBothOrderings(
                150,
                scene -> scene.begin(EngineRig.plain(null))
                        .caller(() -> {
                            scene.first.got(scene.ids.nextLong());
                            for (long id : scene.ids.nextLongs(scene.perThread ? 19 : 3)) {
                                scene.first.got(id);
                            }
                            long last = scene.first.got(scene.ids.nextLong());
                            require(last <= scene.store.counter(""), "an ID is reserved before it is issued");
                        })
                        .caller(() -> {
                            scene.second.got(scene.ids.nextLong());
                            scene.second.got(scene.ids.nextLong());
                        })
                        .storeThread()
                        .after(() -> {
                            scene.race.settle();
                            long next = scene.first.got(scene.ids.nextLong());
                            require(scene.perThread || next == 8, "one process skips no number");
                            scene.requireNoRepeat();
                        }));
    }

    @Test
    void dateAndNumberAreOfOnePeriodWhenMidnightRacesARefill() {
        TagSettings daily = EngineRig.daily(6);
        exploreBothOrderings(30, scene -> {
            scene.store.set(SegmentFixture.TODAY, 5000);
            return scene.begin(daily)
                    .caller(() -> {
                        for (int i = 0; i < 3; i++) {
                            takeDated(scene, scene.first);
                        }
                    })
                    .caller(() -> {
                        scene.race.clock.set(MIDNIGHT);
                        scene.pastMidnight = true;
                        takeDated(scene, scene.second);
                    })
                    .storeThread()
                    .after(() -> {
                        scene.race.settle();
                        require(scene.ids.status().buffered() <= 2L * scene.step, "the old day's numbers are dropped");
                        takeDated(scene, scene.first);
                        scene.requireNoRepeat();
                    });
        });
    }

    private static void takeDated(Scene scene, Caller caller) {
        boolean late = scene.pastMidnight;
        long id = caller.got(scene.ids.nextLong());
        require(!late || id > SECOND_DAY, "a call after midnight gets the new date");
        require(id > SECOND_DAY ? id < SECOND_DAY + 100 : id > FIRST_DAY + 5000, "date and number are of one period");
    }

    @Test
    void nothingFromBeforeAStopIsIssuedAfterItThoughARefillRacesIt() {
        exploreBothOrderings(
                10,
                scene -> scene.begin(EngineRig.plain(null))
                        .caller(() -> {
                            boolean stopped = false;
                            for (int i = 0; i < 3; i++) {
                                try {
                                    long id = scene.first.got(scene.ids.nextLong());
                                    require(!stopped || id > 1000, "a stopped tag issues nothing");
                                } catch (CounterRewoundException e) {
                                    stopped = true;
                                }
                            }
                        })
                        .caller(() -> {
                            scene.store.mark(new StopMark(LocalDate.EPOCH, 0), 1);
                            scene.race.elapseAndSettle(scene.verifyInterval);
                            scene.store.set("", 1000);
                            scene.store.mark(null, 1);
                            scene.race.elapseAndSettle(scene.verifyInterval);
                        })
                        .storeThread()
                        .after(() -> {
                            scene.race.elapseAndSettle(scene.verifyInterval);
                            require(
                                    scene.first.got(scene.ids.nextLong()) > 1000,
                                    "a resumed tag has dropped what it held");
                        }));
    }
}
