package dev.idstarter.harness;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Delayed;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A timer whose tasks run on the thread that lets time pass. */
final class ManualTimer extends ScheduledThreadPoolExecutor {

    private final List<Task> tasks = new ArrayList<>();
    private volatile long now;

    ManualTimer() {
        super(0);
    }

    @Override
    public synchronized ScheduledFuture<?> schedule(Runnable work, long delay, TimeUnit unit) {
        Task task = new Task(work, now + unit.toNanos(delay));
        tasks.add(task);
        return task;
    }

    void elapse(Duration time) {
        List<Task> due = new ArrayList<>();
        synchronized (this) {
            now += time.toNanos();
            for (Task task : tasks) {
                if (task.due <= now) {
                    due.add(task);
                }
            }
            tasks.removeAll(due);
        }
        due.forEach(Task::run);
    }

    private final class Task extends FutureTask<Void> implements ScheduledFuture<Void> {
        final long due;

        Task(Runnable work, long due) {
            super(work, null);
            this.due = due;
        }

        @Override
        protected void setException(Throwable failure) {
            throw new AssertionError("A task of the timer failed", failure);
        }

        @Override
        public long getDelay(TimeUnit unit) {
            return unit.convert(due - now, TimeUnit.NANOSECONDS);
        }

        @Override
        public int compareTo(Delayed other) {
            return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
        }
    }
}
