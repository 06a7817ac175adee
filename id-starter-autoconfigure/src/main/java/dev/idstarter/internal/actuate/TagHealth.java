package dev.idstarter.internal.actuate;

import dev.idstarter.internal.Text;
import dev.idstarter.internal.engine.tag.TagStatus;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The starter's health, without Boot's types, which moved between Boot 3 and 4.
 *
 * @param status DOWN only when no tag can issue: one stopped tag must not take every instance out of service
 * @param details the tags in trouble, by state
 */
public record TagHealth(String status, Map<String, List<String>> details) {

    public static TagHealth of(List<TagStatus> tags) {
        boolean up = tags.isEmpty() || tags.stream().anyMatch(tag -> tag.state().canIssue());
        return new TagHealth(
                up ? "UP" : "DOWN",
                tags.stream()
                        .filter(tag -> tag.state() != TagStatus.State.ISSUING)
                        .collect(Collectors.groupingBy(
                                tag -> Text.value(tag.state()),
                                TreeMap::new,
                                Collectors.mapping(TagStatus::tag, Collectors.toList()))));
    }
}
