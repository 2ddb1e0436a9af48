package heaplapse;

import static heaplapse.OwnRecording.unchecked;

import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * An assertion for any test framework: it runs a block many times while it records this JVM, and throws an
 * {@link AssertionError} with the holder's path if the verdict is a leak. It sees what all threads do, so checks in
 * one JVM take turns.
 */
public final class LeakCheck {
    /** Code to repeat. What it throws ends the check and is passed on. */
    @FunctionalInterface
    public interface Block<E extends Throwable> {
        void run() throws E;
    }

    private static final int LEAST_ROUNDS = 4;

    /** So that what the block captures is alive in the last dump too. */
    private static Block<?> block;

    private final List<String> filters = new ArrayList<>();
    private int warmUps = 10;
    private int rounds = 6;
    private int repeats = 30;
    /** Any measure of our own makes {@code leaks} report small leaks, and this one hides no growing array. */
    private long minBytes = 1;
    private boolean hasValues;
    private boolean hasPattern;

    public static <E extends Throwable> void assertNoLeak(Block<E> block) throws E {
        new LeakCheck().check(block);
    }

    private static long atLeast(long least, long value, String what) {
        if (value < least) throw new IllegalArgumentException(what + " must be at least " + least + ", not " + value);
        return value;
    }

    /** Runs before the recording starts; 10 unless set. Give a bounded cache or a pool enough to fill. */
    public LeakCheck warmUps(int count) {
        warmUps = (int) atLeast(0, count, "warmUps");
        return this;
    }

    /** Dumps; 6 unless set. */
    public LeakCheck rounds(int count) {
        rounds = (int) atLeast(LEAST_ROUNDS, count, "rounds");
        return this;
    }

    /** Runs before each dump; 30 unless set. A leak must gain 20 objects or 16 KiB from the first dump to the last. */
    public LeakCheck repeats(int count) {
        repeats = (int) atLeast(1, count, "repeats");
        return this;
    }

    /** Allows what grows by less from the first dump to the last. */
    public LeakCheck minBytes(long bytes) {
        minBytes = atLeast(1, bytes, "minBytes");
        return this;
    }

    /** Allows what has no such class on its path. A {@code *} stands for any characters, and some class must match. */
    public LeakCheck onlyClasses(String pattern) {
        if (hasPattern) throw new IllegalStateException("a check takes one pattern");
        filters.add("--class=" + Objects.requireNonNull(pattern));
        hasPattern = true;
        return this;
    }

    /**
     * Allows the growth of a field such as {@code Audit.trail}, or of a class, anywhere on the path. A {@code *} stands
     * for any characters. Each call adds a pattern.
     */
    public LeakCheck ignore(String pattern) {
        filters.add("--ignore=" + Objects.requireNonNull(pattern));
        return this;
    }

    /** Records values too, so that a failure shows which keys leak. */
    public LeakCheck withValues() {
        hasValues = true;
        return this;
    }

    /** Throws an {@link UncheckedIOException} if it cannot record, as when this JVM is being recorded already. */
    public <E extends Throwable> void check(Block<E> repeated) throws E {
        synchronized (LeakCheck.class) {
            Path file = unchecked(() -> Files.createTempFile("leak-", ".lapse").toAbsolutePath());
            String report = null;
            try {
                block = repeated;
                report = record(repeated, file).findLeaks(minBytes, filters);
            } finally {
                block = null;
                if (report == null) unchecked(() -> Files.deleteIfExists(file));
            }
            if (report != null) throw new AssertionError(explained(report, file));
        }
    }

    /** Only the suspects, without our own frames. A test's pace says nothing of hours, so severity goes too. */
    private String explained(String report, Path file) {
        String trimmed = report.replaceFirst("(?s).*?leak: (\\d+ suspects?).*?\n\n1\\. ", "$1\n\n1. ")
                .replaceAll("\n +at heaplapse\\..*(\n +at .*)*|\n\nRecord with .*|\n +Severity .*|; a smaller --alloc .*", "")
                .replaceAll(" a dump, .* an hour", " in " + repeats + " runs");
        return "The heap keeps growing: " + trimmed + "\n\nIf this is a cache or a pool that is still filling, raise warmUps. "
                + "The recording, for heaplapse view, is " + file;
    }

    private <E extends Throwable> OwnRecording record(Block<E> repeated, Path file) throws E {
        for (int i = 0; i < warmUps; i++) repeated.run();
        try (OwnRecording recording = new OwnRecording(file, hasValues)) {
            for (int round = 0; round < rounds; round++) {
                for (int i = 0; i < repeats; i++) repeated.run();
                recording.dump();
            }
            return recording;
        }
    }
}
