package dev.idstarter.internal.segment;

import dev.idstarter.internal.engine.Run;
import dev.idstarter.internal.engine.TagContext;
import dev.idstarter.internal.format.Stamp;
import java.util.List;

/**
 * The generator for {@code ordering: thread}: each thread draws from a block of its own, cut from the window.
 *
 * <p>Invariant: a block is touched by its thread alone, and is valid only while its day is the shelf's, which ends at
 * midnight, at a stop and at closing. A block is an eighth of what its thread has used, so a thread that ends early
 * wastes little, and one that takes a few IDs wastes none.
 */
final class ThreadOrderedIssuer extends SegmentIssuer {

    private static final class Block {
        Day day;
        Stamp stamp;
        long next;
        long end;
        long used;

        Block(Day day) {
            this.day = day;
            this.stamp = day.stamp.copy();
        }
    }

    // One per tag by design, and a block refers to nothing that would keep this object alive.
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<Block> blocks = ThreadLocal.withInitial(() -> new Block(shelf.day));

    private final int largestBlock;

    ThreadOrderedIssuer(TagContext tag, SegmentBuffer buffer, boolean prefill, Runnable register, int largestBlock) {
        super(tag, buffer, prefill, register);
        this.largestBlock = largestBlock;
    }

    @Override
    public long nextLong() {
        if (!bare) {
            requireLong();
        }
        Block block = blocks.get();
        if (hasNext(block) || renew(block)) {
            return bare ? block.next++ : block.stamp.toLong(block.next++);
        }
        return super.nextLong();
    }

    @Override
    public String nextString() {
        Block block = blocks.get();
        return hasNext(block) || renew(block) ? block.stamp.toText(block.next++) : super.nextString();
    }

    private boolean hasNext(Block block) {
        return block.next != block.end && block.day == shelf.day && isToday(block.day);
    }

    private boolean renew(Block block) {
        block.end = block.next;
        Window window = shelf.window;
        if (!isToday(window.day)) {
            return false;
        }
        long size = Math.max(1, Math.min(largestBlock, block.used / 8));
        long index = window.advance(size);
        if (index >= window.count) {
            return false;
        }
        long taken = Math.min(size, window.count - index);
        if (block.day != window.day) {
            block.day = window.day;
            block.stamp = window.day.stamp.copy();
        }
        block.next = window.first + index;
        block.end = block.next + taken;
        block.used += taken;
        return true;
    }

    /** A batch lies above the thread's block, so the rest of the block would break the thread's order. */
    @Override
    protected List<Run> take(int count) {
        List<Run> runs = super.take(count);
        Block block = blocks.get();
        if (block.end != block.next) {
            block.end = block.next;
            block.used = 0;
        }
        return runs;
    }
}
