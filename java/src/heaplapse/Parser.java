package heaplapse;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Streams a recording to listeners, on the calling thread, in memory that does not grow with the heap. They hear only
 * of whole dumps. What a listener throws ends the reading and is passed on. A parser is for one thread at a time.
 */
public final class Parser {
    /** How a reading ended. */
    public enum Outcome {
        /** At the end of a recording that was closed. */
        WHOLE,
        /** A listener called {@link Parser#stop}. */
        STOPPED,
        /** The file ends early. All that was delivered is sound. */
        TRUNCATED
    }

    private static final int HL_OK = 0, HL_TRUNCATED = 2;
    private static final int LAST_DUMP = -1;
    private static final int MESSAGE_BYTES = 512;

    private final List<Listener> listeners = new ArrayList<>();
    private int first = 1;
    private int last = LAST_DUMP;
    private Dispatcher current;

    /** Each event goes to the listeners in the order in which they were added. */
    public Parser addListener(Listener listener) {
        listeners.add(Objects.requireNonNull(listener));
        return this;
    }

    /** Limits the events to these dumps, which count from 1. The others are not decoded, and any past the last are just absent. */
    public Parser select(int firstDump, int lastDump) {
        if (firstDump < 1 || lastDump < firstDump) {
            throw new IllegalArgumentException("dumps count from 1, and " + firstDump + " to " + lastDump + " is no range of them");
        }
        first = firstDump;
        last = lastDump;
        return this;
    }

    public Parser selectLast() {
        first = last = LAST_DUMP;
        return this;
    }

    /** Throws an IOException that says why if the file cannot be read, is damaged or is no recording. */
    public Outcome read(Path file) throws IOException {
        return read(file, false);
    }

    /**
     * The same, but at the end of the file it waits for more for as long as an agent is writing it. An interrupt ends it
     * with an InterruptedIOException, and leaves the thread's interrupt status set.
     */
    public Outcome follow(Path file) throws IOException {
        return read(file, true);
    }

    /** For a listener: no further event is delivered. */
    public void stop() {
        if (current != null) current.isStopped = true;
    }

    private Outcome read(Path file, boolean follows) throws IOException {
        NativeFiles.loadLibrary();
        Charset names = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
        byte[] path = (file.toFile().getAbsolutePath() + '\0').getBytes(names);
        byte[] message = new byte[MESSAGE_BYTES];
        current = new Dispatcher(listeners.toArray(new Listener[0]));
        current.heedsInterrupts = follows;
int status = read(path, first, last, follows, current.wantedEvents(), current, message);
        if (current.isStopped) return Outcome.STOPPED;
        if (current.isInterrupted) throw new InterruptedIOException(file + ": interrupted while following it");
if (status == HL_OK) return Outcome.WHOLE;
        if (status == HL_TRUNCATED) return Outcome.TRUNCATED;
        throw new IOException(file + ": " + new String(message, StandardCharsets.UTF_8).trim());
    }

    /** Returns an hl_status. */
    private static native int read(byte[] path, int first, int last, boolean follows, long events, Dispatcher to, byte[] message);
}
