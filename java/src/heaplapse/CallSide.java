package heaplapse;

/** A method running on an object. */
public final class CallSide {
    /** In place of an id: instances that are not told apart. */
    public static final long FOLDED = (1L << 62) - 1;

    public final String className;
    /** 0 for a static method. */
    public final long id;
    /** It differs from the class if the method is inherited. */
    public final String methodClassName;
    public final String method;
    public final String descriptor;

    /** The method is its class, its name and its descriptor. */
    CallSide(String className, long id, String[] method) {
        this.className = className;
        this.id = id;
        methodClassName = method[0];
        this.method = method[1];
        descriptor = method[2];
    }
}
