package dev.idstarter.internal.engine.tag;

/** A generator whose counters may be part of the caller's transaction, so that it can give back what it has not issued. */
public interface CountsAhead {

    /**
     * Lets the calling thread's transaction move its counters by more than it asks for, or gives the surplus back. While
     * that is allowed, the caller must write no row with one of the numbers.
     */
    void countAhead(boolean allowed);
}
