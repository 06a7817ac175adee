package dev.idstarter.internal.engine.tag;

import dev.idstarter.internal.format.IdPrinter;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;

/** Committed numbers {@code first, first + stride, ...} together with the date of the period that they came from. */
public record Run(IdPrinter printer, long first, long stride, int count) {

    public long number(int index) {
        return first + index * stride;
    }

    /** Takes the numbers of a batch, each with its position. */
    interface Receiver {
        void accept(int position, IdPrinter printer, long number);
    }

    /** Merges the runs by day and number, without making an object for each number. */
    static void inOrder(List<Run> runs, Receiver receiver) {
        int[] taken = new int[runs.size()];
        Queue<Integer> open = new PriorityQueue<>(
                Comparator.comparing((Integer i) -> runs.get(i).printer.day())
                        .thenComparingLong(i -> runs.get(i).number(taken[i])));
        IntStream.range(0, runs.size()).forEach(open::add);
        int position = 0;
        while (!open.isEmpty()) {
            Integer lowest = open.remove();
            Run run = runs.get(lowest);
            int end = run.stride == 1 ? run.count : taken[lowest] + 1;
            while (taken[lowest] < end) {
                receiver.accept(position++, run.printer, run.number(taken[lowest]++));
            }
            if (end < run.count) {
                open.add(lowest);
            }
        }
    }
}
