package dev.idstarter.internal.engine.tag;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.store.Notices;
import dev.idstarter.internal.format.IdFormat;
import java.time.LocalDate;

/** The numbers that a period has, as far as the format's width and the counter's column allow. */
public final class Capacity {

    public static final long WIDEST_MARGIN = 10_000_000;

    private final IdFormat format;
    private final long widthMax;
    private final long start;
    private final Notices notices;
    private volatile Ceiling ceiling;
    private LocalDate warned = LocalDate.MIN;

    Capacity(IdFormat format, long start, Ceiling ceiling, Notices notices) {
        this.notices = notices;
        this.format = format;
        this.widthMax = format.maxNumber();
        this.start = start;
        this.ceiling = ceiling;
    }

    /** That of one of the tag's scopes, as it stands now. */
    public Capacity in(IdFormat ofScope) {
        return ofScope.names().isChosen() ? new Capacity(ofScope, start, ceiling, notices) : this;
    }

    public long highest() {
        return Math.min(widthMax, ceiling.highest());
    }

    /** Whether the column is the limit. An operator may widen that at any time, so it is worth asking again. */
    public boolean isLimitedByColumn() {
        return ceiling.highest() < widthMax;
    }

    public Ceiling ceiling() {
        return ceiling;
    }

    public void update(Ceiling now) {
        ceiling = now;
    }

    /** The value of a counter that has given out nothing. */
    public long unused() {
        return start - 1;
    }

    public long size() {
        return Math.max(1, highest() - start + 1);
    }

    /** What a resume skips for numbers that were issued unseen. With what the nodes drop, it stays near a hundredth. */
    public long resumeMargin() {
        return Math.min(WIDEST_MARGIN, size() / 200);
    }

    /** Skips a tenth of what is left, since nothing can know how many numbers were issued after the backup. */
    public static long afterRestore(long number, long highest) {
        return number + Math.min(WIDEST_MARGIN, Math.max(0, highest - number) / 10);
    }

    /** The share that is used when the counter stands at {@code number}. */
    public double shareAt(long number) {
        return Math.max(0, Math.min(1, ((double) number - start + 1) / (double) size()));
    }

    /** Warns once per period when the counter reaches 80%. */
    public synchronized void reached(LocalDate period, long number) {
        if (shareAt(number) >= 0.8 && period.isAfter(warned)) {
            warned = period;
            notices.warn("Tag " + quote(format.tag()) + " has used 80% of its " + grouped(size()) + " numbers"
                    + format.reset().during(period) + ". " + remedy());
        }
    }

    public SequenceExhaustedException exhausted(LocalDate period, long asked, long left) {
        String during = format.reset().during(period);
        String what = left <= 0
                ? "has used all " + grouped(size()) + " numbers" + during
                : "has " + grouped(left) + " numbers left" + during + ", too few for a batch of " + grouped(asked);
        return new SequenceExhaustedException("Tag " + quote(format.tag()) + " " + what + ". " + remedy());
    }

    private String remedy() {
        if (isLimitedByColumn()) {
            return ceiling.remedy();
        }
        return format.howToWiden();
    }
}
