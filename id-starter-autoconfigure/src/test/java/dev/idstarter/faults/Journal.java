package dev.idstarter.faults;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** One caller's IDs, in a mapped file, which the test can read at any time and which outlives a killed process. */
final class Journal {

    private static final int COUNT = 0;
    private static final int REFUSALS = 1;
    private static final int CALL_BEGAN = 2;
    private static final int IDS = 3;
    private static final long BYTES = 1 << 27;

    private final LongBuffer slots;

    Journal(Path file) {
        try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
            slots = channel.map(FileChannel.MapMode.READ_WRITE, 0, BYTES).asLongBuffer();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void add(long id) {
        int count = count();
        slots.put(IDS + count, id);
        slots.put(COUNT, count + 1);
    }

    int count() {
        return (int) slots.get(COUNT);
    }

    long[] ids() {
        long[] ids = new long[count()];
        slots.get(IDS, ids);
        return ids;
    }

    void refused() {
        slots.put(REFUSALS, refusals() + 1);
    }

    long refusals() {
        return slots.get(REFUSALS);
    }

    /** In milliseconds of the epoch; 0 between calls. */
    void callBegan(long millis) {
        slots.put(CALL_BEGAN, millis);
    }

    long callBegan() {
        return slots.get(CALL_BEGAN);
    }
}
