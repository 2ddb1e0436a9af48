import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/**
 * Allocates {@code args[0]} MiB beside a steady 12 MiB, of which it leaks {@code args[1]} thousandths, and asks for
 * {@code args[2]} collections and a last. Then it prints the JVM's own counters: each collector's count, ms and name.
 */
public final class Collecting {
    private static final int BLOCK = 1024;
    static final Object[] RECENT = new Object[12 * 1024];
    static Object[] leaked;
    static volatile Object discarded;

    public static void main(String[] args) throws InterruptedException {
        int blocks = Integer.parseInt(args[0]) * 1024;
        int leakedShare = Integer.parseInt(args[1]);
        int requestEvery = blocks / (Integer.parseInt(args[2]) + 1) + 1;
        for (int i = 0; i < RECENT.length; i++) RECENT[i] = new byte[BLOCK - 16];
        for (int i = 1; i <= blocks; i++) {
            discarded = new byte[BLOCK - 16];
            if (i % 16 == 0) RECENT[i / 16 % RECENT.length] = discarded;
            if (i % 1000 < leakedShare) leaked = new Object[] {leaked, discarded};
            if (i % requestEvery == 0) System.gc();
            if (i % 512 == 0) Thread.sleep(1);
        }
        System.gc(); // So that printing starts no collection.
        for (GarbageCollectorMXBean each : ManagementFactory.getGarbageCollectorMXBeans()) {
            System.out.println("counter " + each.getCollectionCount() + " " + each.getCollectionTime() + " " + each.getName());
        }
    }
}
