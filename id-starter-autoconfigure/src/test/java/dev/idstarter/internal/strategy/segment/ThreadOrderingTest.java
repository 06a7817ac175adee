package dev.idstarter.internal.strategy.segment;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerationException;
import dev.idstarter.harness.EngineRig;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.tag.Issuer;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.core.task.VirtualThreadTaskExecutor;

class ThreadOrderingTest extends SegmentFixture {

    @BeforeEach
    void orderByThread() {
        perThread = true;
        step = 5000;
    }

    /** Leaves the calling thread in the middle of a block, and returns its last ID. */
    private long enterBlock(Issuer ids) {
        long last = times(1000, ids::nextLong).get(999);
        assertThat(together(1, i -> ids.nextLong()).get(0)).isGreaterThan(last + 10);
        rig.settle();
        return last;
    }

    @Test
    void idsRiseWithinEachThreadAlsoAcrossBatchesAndStrings() {
        Issuer ids = open();

        List<List<Long>> byThread = together(4, seed -> {
            Random random = new Random(seed);
            List<Long> mine = new ArrayList<>();
            for (int i = 0; i < 20_000; i++) {
                if (random.nextInt(200) == 0) {
                    Arrays.stream(ids.nextLongs(1 + random.nextInt(50))).forEach(mine::add);
                } else {
                    mine.add(random.nextBoolean() ? ids.nextLong() : Long.parseLong(ids.nextString()));
                }
            }
            return mine;
        });

        byThread.forEach(mine -> assertThat(mine).isSorted());
        assertThat(new HashSet<>(flat(byThread)).size())
                .isEqualTo(flat(byThread).size());
    }

    @Test
    void aBlockEndsAtMidnightWithoutHelpFromTheTimer() {
        Issuer ids = open(EngineRig.daily(8));
        enterBlock(ids);

        rig.clock.set("2018-07-31T00:00:00Z");

        assertThat(ids.nextLong()).isEqualTo(2018073100000001L);
    }

    @Test
    void aBlockEndsWithItsPeriodThoughTheClockStepsBack() {
        Issuer ids = open(EngineRig.daily(8));
        enterBlock(ids);

        elapseUntil("2018-07-31T00:00:00Z");
        rig.clock.set("2018-07-30T23:59:59Z");

        assertThat(ids.nextString()).isEqualTo("2018073100000001");
    }

    @Test
    void aBlockEndsAtAStop() {
        Issuer ids = open();
        enterBlock(ids);

        store.mark(new StopMark(LocalDate.EPOCH, 0), 1);
        rig.elapseAndSettle(verifyInterval);

        assertThatThrownBy(ids::nextLong).isInstanceOf(CounterRewoundException.class);
    }

    @Test
    void aBlockThatWasNotTouchedDuringAStopIsNotUsedAfterIt() {
        Issuer ids = open();
        enterBlock(ids);

        store.mark(new StopMark(LocalDate.EPOCH, 0), 1);
        rig.elapseAndSettle(verifyInterval);
        store.set("", 1_000_000);
        store.mark(null, 1);
        rig.elapseAndSettle(verifyInterval);

        assertThat(ids.nextLong()).isEqualTo(1_000_001);
    }

    @Test
    void aBlockEndsWhenTheContextCloses() {
        Issuer ids = open();
        enterBlock(ids);

        ids.retire();

        assertThatThrownBy(ids::nextLong)
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContaining("closed");
    }

    /** Reading the time may log a warning, and an appender that stores it may take an ID. */
    @Test
    void aCallFromWithinAnotherRepeatsNoId() {
        step = 1_000_000;
        Issuer ids = open(EngineRig.daily(8));
        List<Long> taken = new ArrayList<>(List.of(enterBlock(ids)));

        rig.clock.onRead(() -> {
            if (taken.size() == 1) {
                taken.add(ids.nextLongs(1)[0]);
            }
        });
        taken.addAll(times(100, ids::nextLong));

        assertThat(taken).hasSize(102).doesNotHaveDuplicates().isSorted();
    }

    @Test
    void idsRiseWhenACallFromWithinAnotherOpensTheNextWindow() {
        step = 1_000_000;
        Issuer ids = open(EngineRig.daily(8));
        enterBlock(ids);
        List<Long> taken = new ArrayList<>();
        int[] reads = {0};

        // The first read finds the block used up, and the second is its renewal's.
        rig.clock.onRead(() -> {
            if (++reads[0] == 2) {
                for (int i = 0; i < 6; i++) {
                    ids.nextLongs(100_000);
                }
                rig.settle();
                taken.addAll(times(1000, ids::nextLong));
            }
        });
        while (taken.size() < 1000) {
            reads[0] = 0;
            taken.add(ids.nextLong());
        }
        rig.clock.onRead(() -> {});
        taken.add(ids.nextLong());

        assertThat(taken).doesNotHaveDuplicates().isSorted();
    }

    @Tag("slow")
    @Test
    void shortLivedThreadsNeitherBurnABlockEachNorStayInMemory() throws InterruptedException {
        ThreadFactory threads = Runtime.version().feature() >= 21
                ? new VirtualThreadTaskExecutor().getVirtualThreadFactory()
                : Thread::new;
        Issuer ids = open();
        enterBlock(ids);
        long first = together(1, i -> ids.nextLong()).get(0);
        long[] taken = new long[20_000];
        WeakReference<Thread> ended = null;
        long heapBefore = liveHeap();

        for (int i = 0; i < taken.length; ) {
            List<Thread> wave = new ArrayList<>();
            while (wave.size() < 20) {
                int index = i++;
                Thread thread = threads.newThread(() -> taken[index] = ids.nextLong());
                thread.start();
                wave.add(thread);
            }
            for (Thread thread : wave) {
                thread.join();
            }
            ended = ended == null ? new WeakReference<>(wave.get(0)) : ended;
        }

        Arrays.sort(taken);
        assertThat(taken[0]).isEqualTo(first + 1);
        assertThat(taken[taken.length - 1]).isEqualTo(first + taken.length);
        assertThat(Arrays.stream(taken).distinct().count()).isEqualTo(taken.length);
        // No object is smaller than 16 bytes.
        eventually(() -> assertThat(liveHeap() - heapBefore).isLessThan(16L * taken.length));
        assertThat(ended.get()).isNull();
        assertThat(ids.nextLong()).isPositive();
    }

    @Test
    void threadsWithTheSameNumberDoNotShareABlock() throws InterruptedException {
        step = 1_000_000;
        Issuer ids = open();
        List<Long> taken = new ArrayList<>();
        for (int count : new int[] {20_000, 1}) {
            Thread thread = new Thread(() -> taken.addAll(times(count, ids::nextLong))) {
                @Override
                public long getId() {
                    return 7;
                }
            };
            thread.start();
            thread.join();
        }

        // The rest of the first thread's block lies between them.
        assertThat(taken.get(20_000)).isGreaterThan(taken.get(19_999) + 1);
    }

    @Test
    void aBusyThreadThatHasEndedDoesNotStayInMemory() {
        Issuer ids = open();

        WeakReference<Thread> ended = together(1, i -> {
                    times(20_000, ids::nextLong);
                    return new WeakReference<>(Thread.currentThread());
                })
                .get(0);

        eventually(() -> {
            System.gc();
            assertThat(ended.get()).isNull();
        });
        assertThat(ids.nextLong()).isGreaterThan(20_000);
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
