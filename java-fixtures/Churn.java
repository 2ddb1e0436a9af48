import java.lang.management.ManagementFactory;

/** {@link KnownHeap}'s objects, while other threads allocate, lock, hash, and load and drop classes. */
public final class Churn {
    static final Object[] RECENT = new Object[2000];

    static void allocate() {
        for (int i = 0; ; i++) {
            RECENT[i % RECENT.length] = new byte[i % 2048];
            if (i % 500 == 0) java.util.concurrent.locks.LockSupport.parkNanos(100_000);
        }
    }

    static void lock() {
        for (int i = 0; ; i++) {
            Object monitor = KnownHeap.KEPT[i % 16];
            synchronized (monitor) {
                KnownHeap.garbage = System.identityHashCode(KnownHeap.KEPT[i % KnownHeap.KEPT.length]);
                java.util.concurrent.locks.LockSupport.parkNanos(50_000);
            }
        }
    }

    static void loadClasses() {
        for (int i = 1; ; i++) {
            OneClassLoader.newPlugin().run();
            if (i % 200 == 0) System.gc();
        }
    }

    public static void main(String[] args) throws Exception {
        KnownHeap.build();
        Commands.daemon("allocate", Churn::allocate);
        Commands.daemon("lock-1", Churn::lock);
        Commands.daemon("lock-2", Churn::lock);
        Commands.daemon("load", Churn::loadClasses);
        Commands.serve(command -> ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount());
    }
}
