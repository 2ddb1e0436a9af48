import java.lang.reflect.Method;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;

/** {@code args[0]} virtual threads are parked, each under six frames that alone hold an object apiece. */
public final class ParkedThreads {
    static final int FRAMES = 6;
    static volatile Object escaped;

    static final class Held {
        int number;
    }

    static int nest(int levels, CountDownLatch parked, Semaphore gate) {
        if (levels == 0) {
            parked.countDown();
            gate.acquireUninterruptibly();
            return 0;
        }
        Held own = new Held();
        escaped = own;
        return nest(levels - 1, parked, gate) + own.number;
    }

    static Thread[] park(int count, Semaphore gate) throws Exception {
        Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
        CountDownLatch parked = new CountDownLatch(count);
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) threads[i] = (Thread) start.invoke(null, (Runnable) () -> nest(FRAMES, parked, gate));
        parked.await();
        for (Thread each : threads) {
            while (each.getState() != Thread.State.WAITING) Thread.sleep(1);
        }
        return threads;
    }

    public static void main(String[] args) throws Exception {
        // These first threads have the compilers work on every frame.
        for (int round = 0; round < 10; round++) {
            Semaphore gate = new Semaphore(0);
            Thread[] threads = park(2000, gate);
            gate.release(threads.length);
            for (Thread each : threads) each.join();
        }
        park(Integer.parseInt(args[0]), new Semaphore(0));
        escaped = null;
        Commands.serve(command -> {
            System.gc();
            return "collected";
        });
    }
}
