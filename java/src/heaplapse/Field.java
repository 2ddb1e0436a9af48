package heaplapse;

/** A field that a class declares. */
public final class Field {
    public final String name;
    /** As in Java source. */
    public final String type;
    public final boolean isStatic;

    Field(Batch in) {
        name = in.text();
        type = in.text();
        isStatic = in.flag();
    }
}
