import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the JVM says of itself at each dump of a leaking run. */
final class Truth {
    private static final Gson JSON = new GsonBuilder().setPrettyPrinting().create();

    /** These are the histogram's totals just after each dump, the run's own or its twin's. */
    long[] liveBytes = new long[Run.DUMPS];
    /** Native memory comes in chunks, and one may be added while a dump is taken, so it is read on both sides. */
    long[] nativeBefore = new long[Run.DUMPS], nativeAfter = new long[Run.DUMPS];
    String liveBytesFrom;
    /** A run that borrows its truth takes one histogram after its last dump, which shows how alike the twins are. */
    Long ownLastLiveBytes;

    /** The true growth over a range. Where a chunk came during a dump, the reading nearest to the claim counts. */
    long growth(int from, int to, long claim) {
        long heap = liveBytes[to - 1] - liveBytes[from - 1];
        long best = heap + nativeAfter[to - 1] - nativeAfter[from - 1];
        for (long[] first : new long[][] {nativeBefore, nativeAfter}) {
            for (long[] last : new long[][] {nativeBefore, nativeAfter}) {
                long growth = heap + last[to - 1] - first[from - 1];
                if (Math.abs(growth - claim) < Math.abs(best - claim)) best = growth;
            }
        }
        return best;
    }

    static Truth read(Path file) throws IOException {
        return JSON.fromJson(Files.readString(file), Truth.class);
    }

    void write(Path file) throws IOException {
        Files.writeString(file, JSON.toJson(this) + "\n");
    }
}
