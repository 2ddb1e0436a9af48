import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Keeps adding a byte to the file {@code ticks}, from a platform thread and a busy virtual one, and collects. */
public final class Ticking {
    static void tick(boolean collects) {
        try (FileOutputStream ticks = new FileOutputStream("ticks", true)) {
            for (int turn = 0; ; turn++) {
                ticks.write(0);
                if (collects && turn % 20 == 0) System.gc();
                if (collects) java.util.concurrent.locks.LockSupport.parkNanos(5_000_000);
                for (long until = System.nanoTime() + 5_000_000; !collects && System.nanoTime() < until; ) Thread.interrupted();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Commands.daemon("ticker", () -> tick(true));
        for (java.lang.reflect.Method method : Thread.class.getMethods()) {
            if (method.getName().equals("startVirtualThread")) method.invoke(null, (Runnable) () -> tick(false));
        }
        Commands.serve(command -> "");
    }
}
