package heaplapse;

/** A frame of an allocation stack, and through its callers the rest of that stack. */
public final class Frame {
    /** Null for the outermost that was recorded. */
    public final Frame caller;
    /** 0 if unknown. */
    public final int line;
    public final String className;
    public final String method;
    public final String file;

    Frame(Batch in) {
        caller = in.frame();
        line = in.integer();
        className = in.text();
        method = in.text();
        file = in.text();
    }
}
