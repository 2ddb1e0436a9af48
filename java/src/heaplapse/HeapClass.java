package heaplapse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A class of the recorded JVM. One reading has one of these for each, so it may be compared by identity. */
public final class HeapClass {
    private static final int ARRAY = 1;
    private static final int INTERFACE = 2;
    private static final int HIDDEN = 4;

    /** 1, 2, 3 in order of definition. */
    public final int number;
    /** As in Java source, with binary names: {@code Outer$Inner[]}. */
    public final String name;
    /** Of its {@code java.lang.Class}. */
    public final long id;
    /** 0 for the boot loader. */
    public final long loaderId;
    public final HeapClass loaderClass;
    public final HeapClass superclass;
    public final boolean isArray;
    public final boolean isInterface;
    public final boolean isHidden;

    private int firstFieldIndex;
    private List<Field> fields;

    HeapClass(Batch in) {
        number = in.integer();
        name = in.text();
        id = in.word();
        loaderId = in.word();
        loaderClass = in.type();
        superclass = in.type();
        int flags = in.integer();
        isArray = (flags & ARRAY) != 0;
        isInterface = (flags & INTERFACE) != 0;
        isHidden = (flags & HIDDEN) != 0;
    }

    void readFields(Batch in) {
        firstFieldIndex = in.integer();
        List<Field> all = new ArrayList<>();
        for (int left = in.integer(); left > 0; left--) all.add(new Field(in));
        fields = Collections.unmodifiableList(all);
    }

    /** Those that it declares; none until the JVM has prepared it. */
    public List<Field> fields() {
        return fields;
    }

    /** The declared or inherited field with a pointer's or a value's index, or null if that is not known yet. */
    public Field field(int index) {
        HeapClass declarer = this;
        long position = (long) index - firstFieldIndex;
        while (position < 0 && (declarer = declarer.superclass) != null) position += declarer.fields.size();
        return declarer != null && position < declarer.fields.size() ? declarer.fields.get((int) position) : null;
    }

    @Override
    public String toString() {
        return name;
    }
}
