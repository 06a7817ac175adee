package dev.idstarter.internal.segment;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.SegmentSource;
import dev.idstarter.internal.engine.TagContext;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Counters in the application's own source, which has no state record: a rewind stops this node only. */
record CustomCounters(TagContext tag, SegmentSource source) implements Counters {

    private static final Log LOG = LogFactory.getLog(CustomCounters.class);

    @Override
    public Reply reserve(Ask ask) {
        String counter = tag.tag() + tag.format().reset().suffix(ask.period());
        long last = source.reserve(counter, ask.count());
        if (last < ask.count()) {
            throw new IllegalStateException("The SegmentSource returned " + last + " after adding " + ask.count()
                    + " to " + quote(counter) + ". It must return the counter's new value.");
        }
        long first = last - ask.count() + 1;
        if (first <= ask.seen()) {
            String problem = "Tag " + quote(tag.tag()) + " is stopped: the SegmentSource has set " + quote(counter)
                    + " back, so IDs could repeat. The highest number known is " + grouped(ask.seen()) + ".";
            String message = problem + " Raise the counter above that and above what other nodes have reserved,"
                    + " then restart the application.";
            if (tag.gate().shut(() -> new CounterRewoundException(message), problem)) {
                LOG.error(message);
            }
            return new Outdated();
        }
        long highest = tag.capacity().highest();
        return first > highest ? new TooFew(last) : new Reserved(first, Math.min(last, highest));
    }
}
