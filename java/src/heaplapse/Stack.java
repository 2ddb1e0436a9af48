package heaplapse;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** What a thread was doing at a dump. */
public final class Stack {
    /** The id of its {@code Thread}. */
    public final long thread;
    public final boolean ranOutOfMemory;
    /** The name of a {@code Thread.State}, or {@code UNKNOWN}. */
    public final String state;
    /** Innermost first. A name that is not known is empty. */
    public final List<StackTraceElement> frames;

    Stack(Batch in) {
        thread = in.word();
        ranOutOfMemory = in.flag();
        StackTraceElement[] read = new StackTraceElement[in.integer()];
        state = in.text();
        for (int i = 0; i < read.length; i++) read[i] = new StackTraceElement(in.text(), in.text(), in.text(), in.integer());
        frames = Collections.unmodifiableList(Arrays.asList(read));
    }
}
