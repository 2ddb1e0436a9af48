package heaplapse;

/** What the JVM and the kernel count at a dump. 0 stands for unknown, and in a limit for none. */
public final class Resources {
    public final long heapMax;
    /** With those of dead buffers that the JVM has yet to free. */
    public final long directBytes;
    public final long directMax;
    public final long mappedBytes;
    /** Committed. */
    public final long metaspaceBytes;
    /** Loaded, array classes aside. */
    public final long classes;
    /** Live platform threads. */
    public final long threads;
    public final long descriptors;
    public final long descriptorLimit;
    /** Without the pages of mapped files. */
    public final long residentBytes;
    /** The part of {@link #residentBytes} that is the Java heap. */
    public final long residentHeapBytes;
    /** The part that the recording holds, as an estimate. */
    public final long agentBytes;
    /** Of the container. */
    public final long memoryLimit;
    /** Of mapped files, libraries among them. */
    public final long residentFileBytes;
    /** The part of {@link #directBytes} that was never written, and so is not resident. */
    public final long untouchedBytes;

    Resources(Batch in) {
        heapMax = in.word();
        directBytes = in.word();
        directMax = in.word();
        mappedBytes = in.word();
        metaspaceBytes = in.word();
        classes = in.word();
        threads = in.word();
        descriptors = in.word();
        descriptorLimit = in.word();
        residentBytes = in.word();
        residentHeapBytes = in.word();
        agentBytes = in.word();
        memoryLimit = in.word();
        residentFileBytes = in.word();
        untouchedBytes = in.word();
    }
}
