import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;

/** {@code args[0]} threads wait under 200 compiled frames, each of which has an object that escape analysis removed. */
public final class DeepStacks {
    static final Semaphore GATE = new Semaphore(0);
    static volatile int total;

    static final class Level {
        int number;
    }

    static int nest(int levels, CountDownLatch deepest) {
        Level own = new Level();
        own.number = levels;
        if (levels == 0) {
            deepest.countDown();
            GATE.acquireUninterruptibly();
            return 0;
        }
        return nest(levels - 1, deepest) + own.number;
    }

    public static void main(String[] args) throws Exception {
        int warmUps = 2000;
        GATE.release(warmUps);
        for (int i = 0; i < warmUps; i++) total = nest(200, new CountDownLatch(1));
        int threads = Integer.parseInt(args[0]);
        CountDownLatch waiting = new CountDownLatch(threads);
        for (int i = 0; i < threads; i++) Commands.daemon("deep", () -> total = nest(200, waiting));
        waiting.await();
        Commands.serve(command -> total);
    }
}
