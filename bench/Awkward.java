import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** The programs of {@link HazardBench}. Each answers {@code stall} as {@link Workload} describes, and {@code round}. */
public final class Awkward {
    private static final AtomicLong LONGEST_GAP = new AtomicLong();
    private static final Semaphore GATE = new Semaphore(0);
    private static final List<Object> KEYS = new ArrayList<>();
    static volatile int total;

    private static final class Level {
        int number;
    }

    /** Once compiled, each frame holds an object that escape analysis has removed. */
    private static int nest(int levels, CountDownLatch deepest) {
        Level own = new Level();
        own.number = levels;
        if (levels == 0) {
            deepest.countDown();
            GATE.acquireUninterruptibly();
            return 0;
        }
        return nest(levels - 1, deepest) + own.number;
    }

    private static void startDaemon(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
    }

    private static void park(int threads, int levels, boolean areVirtual) throws Exception {
        CountDownLatch waiting = new CountDownLatch(threads);
        Runnable work = () -> total = nest(levels, waiting);
        for (int i = 0; i < threads; i++) {
            if (areVirtual) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
            else startDaemon(work);
        }
        waiting.await();
    }

    private static void makeKeys(int count, boolean areHashed) {
        KEYS.clear();
        while (KEYS.size() < count) {
            Object key = new Object();
            if (areHashed) total = key.hashCode();
            KEYS.add(key);
        }
        System.gc();
    }

    private static double percentOfBucketsFilled() {
        int buckets = 1 << 20;
        BitSet filled = new BitSet(buckets);
        for (int i = 0; i < KEYS.size(); i += 16) filled.set((KEYS.get(i).hashCode() ^ KEYS.get(i).hashCode() >>> 16) % buckets);
        return 100.0 * filled.cardinality() / buckets;
    }

    public static void main(String[] args) throws Exception {
        String kind = args[0];
        if (kind.equals("deep-stacks")) {
            GATE.release(50_000);
            while (GATE.availablePermits() > 0) total = nest(200, new CountDownLatch(1));
            park(1000, 200, false);
        } else if (kind.equals("virtual-threads")) {
            park(200_000, 3, true);
        } else {
            makeKeys(kind.equals("spaced-keys") ? 12_500_000 : 10_000_000, false);
        }
        startDaemon(() -> {
            for (long before = System.nanoTime(), now; ; before = now) {
                LockSupport.parkNanos(500_000);
                now = System.nanoTime();
                LONGEST_GAP.accumulateAndGet(now - before, Math::max);
            }
        });
        System.out.println("ready");
        for (Scanner commands = new Scanner(System.in); commands.hasNext(); ) {
            boolean isRound = commands.next().equals("round");
            if (isRound && kind.equals("hashed-churn")) makeKeys(KEYS.size(), true);
            LockSupport.parkNanos(20_000_000);
            System.out.println(!isRound ? LONGEST_GAP.getAndSet(0) / 1e6 : kind.equals("spaced-keys") ? percentOfBucketsFilled() : 0);
        }
    }
}
