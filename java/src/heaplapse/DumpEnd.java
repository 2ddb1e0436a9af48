package heaplapse;

/** The end of a dump. */
public final class DumpEnd {
    public final int number;
    public final long pauseNanos;
    public final long pointers;
    public final long roots;
    public final Counts counts;

    DumpEnd(Batch in) {
        number = in.integer();
        pauseNanos = in.word();
        pointers = in.word();
        roots = in.word();
        counts = new Counts(in);
    }
}
