import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.Arrays;
import java.util.Scanner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs the workload that its arguments name, in the same JVM, and passes on only {@code grow}. It answers {@code stall} and
 * {@code young} as {@link Workload} describes; {@code litter} with the MiB of small garbage that it has filled the
 * young generation with; and {@code full} with the ms of a full collection.
 */
public final class Harness {
    private static final AtomicLong LONGEST_GAP = new AtomicLong();
    static volatile Object discarded;

    private static void startDaemon(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
    }

    private static void watchForGaps() {
        for (long before = System.nanoTime(), now; ; before = now) {
            LockSupport.parkNanos(500_000);
            now = System.nanoTime();
            LONGEST_GAP.accumulateAndGet(now - before, Math::max);
        }
    }

    private static long collectorTotal(boolean ofTime) {
        long sum = 0;
        for (GarbageCollectorMXBean each : ManagementFactory.getGarbageCollectorMXBeans()) {
            sum += ofTime ? each.getCollectionTime() : each.getCollectionCount();
        }
        return sum;
    }

    private static double timeYoungCollections() {
        long count = collectorTotal(false);
        long millis = collectorTotal(true);
        while (collectorTotal(false) < count + 12) {
            for (int i = 0; i < 2000; i++) discarded = new byte[8000];
        }
        return (double) (collectorTotal(true) - millis) / (collectorTotal(false) - count);
    }

    private static double litter() {
        MemoryPoolMXBean eden = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().contains("Eden")).findAny().get();
        for (MemoryUsage usage = eden.getUsage(); usage.getUsed() < usage.getCommitted() * 0.85; usage = eden.getUsage()) {
            for (int i = 0; i < 100_000; i++) discarded = new int[2];
        }
        return eden.getUsage().getUsed() / (double) (1 << 20);
    }

    private static double timeFullCollection() {
        long start = System.nanoTime();
        System.gc();
        return (System.nanoTime() - start) / 1e6;
    }

    public static void main(String[] args) throws Exception {
        Scanner commands = new Scanner(System.in);
        PipedOutputStream pipe = new PipedOutputStream();
        System.setIn(new PipedInputStream(pipe));
        PrintStream workload = new PrintStream(pipe, true);
        startDaemon(Harness::watchForGaps);
        startDaemon(() -> {
            while (commands.hasNext()) {
                String command = commands.next();
                if (command.equals("stall")) LockSupport.parkNanos(20_000_000);
                switch (command) {
                    case "stall": System.out.println(LONGEST_GAP.getAndSet(0) / 1e6); break;
                    case "young": System.out.println(timeYoungCollections()); break;
                    case "litter": System.out.println(litter()); break;
                    case "full": System.out.println(timeFullCollection()); break;
                    default: workload.println(command);
                }
            }
            workload.close();
        });
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
    }
}
