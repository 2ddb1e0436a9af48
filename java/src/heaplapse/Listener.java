package heaplapse;

/**
 * Hears a recording's events. Override those that you need: objects, pointers, values and calls are decoded only if
 * some listener does. An id stands for one object for life, and is never 0.
 */
public interface Listener {
    default void recording(Recording recording) {}

    /** Before any use. A class that the JVM had not prepared comes a second time, with its fields. */
    default void classDefined(HeapClass type) {}

    default void dumpBegin(Dump dump) {}

    /** An object that no earlier dump had. */
    default void newObject(long id, HeapClass type, long size) {}

    /** An object that an earlier dump had; {@code returned} if the previous one did not. */
    default void survivor(long id, HeapClass type, long size, boolean returned) {}

    /**
     * Both objects have come before. For a field or a static, {@code holder.field(index)} names it once the JVM has
     * prepared the class; for an element, {@code index} is its place. Other kinds have no holder.
     */
    default void pointer(long from, long to, PointerKind kind, Strength strength, HeapClass holder, int index) {}

    default void root(Root root) {}

    default void thread(long id, String name) {}

    /** Where a sampled object was made. */
    default void allocation(long id, Frame site) {}

    default void address(long id, long address) {}

    /** A primitive field that is not zero, boxed. For a static, the id is that of the class's own object. */
    default void value(long id, HeapClass holder, int index, Object value) {}

    /** The first elements are a {@code byte[]}, an {@code int[]} and so on, or null for references. */
    default void array(long id, int length, Object firstElements) {}

    /** What a full scan found and the walk did not. The type is null for classes loaded since the walk. */
    default void unreached(HeapClass type, long objects, long bytes) {}

    default void classTotal(HeapClass type, Counts counts) {}

    /** A call frame, and how often it was entered since the previous dump. The caller is null for untraced code. */
    default void call(CallSide caller, CallSide callee, long count, boolean constructs) {}

    default void destruction(long id, String className) {}

    /** A traced frame that was running as the dump began. Depth 0 is the innermost. The number is its {@code Thread.getId()}. */
    default void activeCall(long threadNumber, String threadName, int depth, CallSide frame) {}

    /** A buffer that owns memory outside the heap. Slices, duplicates and views have none of their own. */
    default void nativeBuffer(long id, long bytes, boolean isMapped) {}

    default void stack(Stack stack) {}

    /** Just before the end of each dump that has them. */
    default void resources(Resources resources) {}

    default void dumpEnd(DumpEnd end) {}

    /** None of its objects were delivered, and the next dump takes its number. */
    default void dumpAbandoned(int number, long timeMillis, long pauseNanos, String reason) {}

    default void gcBegin(long timeMicros) {}

    default void gcEnd(long timeMicros) {}

    default void recordingEnd(long timeMillis, String reason) {}
}
