package heaplapse;

/** Why the JVM keeps an object alive. */
public final class Root {
    public final long id;
    public final RootKind kind;
    /** For a local, its thread's id; otherwise 0. */
    public final long thread;
    /** 0 is the top frame. */
    public final int depth;
    /** Null if there is no frame. */
    public final HeapClass methodClass;
    public final String method;

    Root(Batch in) {
        id = in.word();
        kind = RootKind.of(in.integer());
        thread = in.word();
        depth = in.integer();
        methodClass = in.type();
        method = in.text();
    }
}
