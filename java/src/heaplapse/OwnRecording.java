package heaplapse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A recording of this JVM, made and examined by the heaplapse command. */
final class OwnRecording implements AutoCloseable {
    private static final int LEAK_STATUS = 3;
    private static final int BYTES_TO_FIRST_SAMPLE = 8 << 20;

    static volatile Object garbage;

    private final Path command = unchecked(NativeFiles::command);
    private final String pid = unchecked(() -> Files.readSymbolicLink(Paths.get("/proc/self"))).toString();
    private final Path file;
    private String output;

    OwnRecording(Path file, boolean hasValues) {
        this.file = file;
        boolean canSample = !System.getProperty("java.specification.version").matches("1\\.8|9|10");
        run("attach", pid, "--file", file.toString().replace("%", "%%"), "--overwrite", "on", "--interval", "off", "--gc", "on",
                "--alloc", canSample ? "1k" : "off", "--values", hasValues ? "on" : "off");
        // A thread takes up the new interval only after its next sample.
        for (int made = 0; canSample && made < BYTES_TO_FIRST_SAMPLE; made += 1024) garbage = new byte[1024];
        garbage = null;
    }

    void dump() {
        run("dump", pid);
    }

    @Override
    public void close() {
        run("stop", pid);
    }

    /** What {@code heaplapse leaks} says, or null unless its verdict is a leak. */
    String findLeaks(long minBytes, List<String> flags) {
        List<String> words = new ArrayList<>(Arrays.asList("leaks", file.toString(), "--check", "--min-bytes=" + minBytes));
        words.addAll(flags);
        return run(words.toArray(new String[0])) == LEAK_STATUS ? output : null;
    }

    interface Step<T> {
        T run() throws IOException;
    }

    /** Our own failures must not pass for those of the block that is being checked. */
    static <T> T unchecked(Step<T> step) {
        try {
            return step.run();
        } catch (IOException cause) {
            throw new UncheckedIOException(cause.getMessage(), cause);
        }
    }

    private int run(String... words) {
        return unchecked(() -> execute(words));
    }

    private int execute(String... words) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command.toString()).redirectErrorStream(true);
        builder.command().addAll(Arrays.asList(words));
        builder.environment().remove("HEAPLAPSE_AGENT");
        builder.environment().put("HEAPLAPSE_CACHE", "off");
        // A test that was interrupted must still end its recording.
        boolean wasInterrupted = Thread.interrupted();
        Process process = builder.start();
        try (InputStream in = process.getInputStream()) {
            process.getOutputStream().close();
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            for (int next; (next = in.read()) >= 0; ) all.write(next);
            output = all.toString("UTF-8").trim();
            int status = process.waitFor();
            if (status != 0 && status != LEAK_STATUS) throw new IOException("heaplapse " + words[0] + " ended with status " + status + ": " + output);
            return status;
        } catch (InterruptedException interruption) {
            wasInterrupted = true;
            throw new InterruptedIOException("interrupted in heaplapse " + words[0]);
        } finally {
            if (wasInterrupted) Thread.currentThread().interrupt();
        }
    }
}
