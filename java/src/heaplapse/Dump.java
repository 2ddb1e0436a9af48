package heaplapse;

/** The start of a dump. */
public final class Dump {
    /** From 1. */
    public final int number;
    public final long timeMillis;
    /** As the JVM counts it, garbage included. */
    public final long heapUsed;
    public final long heapCommitted;
    public final String label;
    public final String trigger;
    public final String engine;

    Dump(Batch in) {
        number = in.integer();
        timeMillis = in.word();
        heapUsed = in.word();
        heapCommitted = in.word();
        label = in.text();
        trigger = in.text();
        engine = in.text();
    }
}
