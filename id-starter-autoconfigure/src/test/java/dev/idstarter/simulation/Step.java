package dev.idstarter.simulation;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One line of a history, such as {@code deploy name=sales moved kill=3}. {@link Life} says what each verb does. Every option
 * has a default and every step can run in any state, so what is left of a history after shrinking is a history too.
 */
record Step(String verb, Map<String, String> options) {

    static Step parse(String line) {
        String[] words = line.strip().split(" +", -1);
        Map<String, String> options = new LinkedHashMap<>();
        for (int i = 1; i < words.length; i++) {
            String[] option = words[i].split("=", 2);
            options.put(option[0], option.length == 1 ? "yes" : option[1]);
        }
        return new Step(words[0], options);
    }

    static List<Step> parseAll(String lines) {
        return lines.lines().filter(line -> !line.isBlank()).map(Step::parse).toList();
    }

    boolean has(String option) {
        return options.containsKey(option);
    }

    String text(String option, String otherwise) {
        return options.getOrDefault(option, otherwise);
    }

    int number(String option, int otherwise) {
        return has(option) ? Integer.parseInt(options.get(option)) : otherwise;
    }

    Step with(String option, String value) {
        Map<String, String> more = new LinkedHashMap<>(options);
        more.put(option, value);
        return new Step(verb, more);
    }

    Step without(String option) {
        Map<String, String> rest = new LinkedHashMap<>(options);
        rest.remove(option);
        return new Step(verb, rest);
    }

    @Override
    public String toString() {
        return options.entrySet().stream()
                .map(option -> " " + option.getKey() + (option.getValue().equals("yes") ? "" : "=" + option.getValue()))
                .collect(joining("", verb, ""));
    }
}
