package dev.idstarter.internal.engine.store;

/**
 * A setting under which a store can lose what it has acknowledged.
 *
 * @param problem a sentence
 * @param fix a sentence that names the setting to change
 * @param refused whether it takes only the end of a process, an eviction or a planned failover, and no loss of a machine
 */
public record Risk(String problem, String fix, boolean refused) {

    public static Risk refusal(String problem, String fix) {
        return new Risk(problem, fix, true);
    }

    public static Risk warning(String problem, String fix) {
        return new Risk(problem, fix, false);
    }
}
