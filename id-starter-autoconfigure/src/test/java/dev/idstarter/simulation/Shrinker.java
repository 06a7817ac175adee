package dev.idstarter.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Drops steps and then options from a history for as long as it still fails. */
final class Shrinker {

    private Shrinker() {}

    static List<Step> shrink(List<Step> history, Predicate<List<Step>> fails) {
        List<Step> shortest = withoutSteps(withoutSteps(history, 4, fails), 1, fails);
        for (int i = 0; i < shortest.size(); i++) {
            for (String option : shortest.get(i).options().keySet()) {
                List<Step> simpler = new ArrayList<>(shortest);
                simpler.set(i, shortest.get(i).without(option));
                shortest = fails.test(simpler) ? simpler : shortest;
            }
        }
        return withoutSteps(shortest, 1, fails);
    }

    private static List<Step> withoutSteps(List<Step> history, int atOnce, Predicate<List<Step>> fails) {
        List<Step> shortest = history;
        for (int end = history.size(); end >= atOnce; end -= atOnce) {
            List<Step> shorter = new ArrayList<>(shortest);
            shorter.subList(end - atOnce, end).clear();
            shortest = fails.test(shorter) ? shorter : shortest;
        }
        return shortest;
    }
}
