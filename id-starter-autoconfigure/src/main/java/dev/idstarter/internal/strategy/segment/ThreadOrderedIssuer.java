package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.TagContext;
import java.util.List;

/**
 * The generator for {@code ordering: thread}: each thread draws from a block of its own, cut from the window.
 *
 * <p>Invariant: a block is touched by its thread alone, and is valid only while its day is the buffer's, which ends at
 * midnight, at a stop and at closing. A block is an eighth of what its thread has used, so a thread that ends early
 * wastes little, and one that takes a few IDs wastes none.
 */
final class ThreadOrderedIssuer extends SegmentIssuer {

    private final ThreadBlocks blocks = new ThreadBlocks(numbers);
    private final int largestBlock;

    ThreadOrderedIssuer(TagContext tag, SegmentBuffer buffer, boolean prefill, int largestBlock) {
        super(tag, buffer, prefill);
        this.largestBlock = largestBlock;
    }

    @Override
    public long nextLong() {
        ThreadBlock block = blocks.mine();
        if (bare && isOpen(block)) {
            return block.next++;
        }
        requireLong();
        return hasNext(block) || renew(block) ? block.printer.toLong(block.next++) : takeLong();
    }

    @Override
    public String nextString() {
        ThreadBlock block = blocks.mine();
        return hasNext(block) || renew(block) ? block.printer.toText(block.next++) : takeString();
    }

    private boolean isOpen(ThreadBlock block) {
        return block.day == numbers.day && block.next != block.end;
    }

    /** The clock comes first: reading it may log, and an appender may take IDs from this very block. */
    private boolean hasNext(ThreadBlock block) {
        return isToday(block.day) && isOpen(block);
    }

    private boolean renew(ThreadBlock block) {
        block.end = block.next;
        Window window = numbers.window;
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
            block.printer = window.day.printer.copy();
        }
        block.next = window.first + index;
        block.end = block.next + taken;
        block.used += taken;
        if (size == largestBlock) {
            blocks.seat(block);
        }
        return true;
    }

    /** These numbers lie above the thread's block, so the rest of the block would break the thread's order. */
    @Override
    protected List<Run> take(int count) {
        List<Run> runs = super.take(count);
        ThreadBlock block = blocks.mine();
        if (block.end != block.next) {
            block.end = block.next;
            block.used = 0;
        }
        return runs;
    }
}
