package heaplapse;

/** Of one class or of a whole dump. */
public final class Counts {
    public final long objects;
    public final long bytes;
    public final long born;
    /** Survivors that the previous dump did not reach. */
    public final long returned;
    /** In the previous dump and not in this one. */
    public final long died;

    Counts(Batch in) {
        objects = in.word();
        bytes = in.word();
        born = in.word();
        returned = in.word();
        died = in.word();
    }
}
