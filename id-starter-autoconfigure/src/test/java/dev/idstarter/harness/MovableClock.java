package dev.idstarter.harness;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A clock that stands still until a test moves it. */
public final class MovableClock extends Clock {

    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<Runnable> onRead = new ThreadLocal<>();

    private volatile Instant now;

    public MovableClock(Instant now) {
        this.now = now;
    }

    public static MovableClock at(String instant) {
        return new MovableClock(Instant.parse(instant));
    }

    public void set(String instant) {
        set(Instant.parse(instant));
    }

    public void set(Instant instant) {
        now = instant;
    }

    public synchronized void advance(Duration time) {
        now = now.plus(time);
    }

    /** Runs the action inside each of the calling thread's reads, but for those that the action itself makes. */
    public void onRead(Runnable action) {
        onRead.set(action);
    }

    @Override
    public Instant instant() {
        Runnable action = onRead.get();
        if (action != null) {
            onRead.remove();
            action.run();
            onRead.set(action);
        }
        return now;
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException();
    }
}
