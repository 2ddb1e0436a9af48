import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;

/**
 * Threads that allocate, lock, wait, hash, clone, park as virtual threads and unload classes. Each object spells its
 * own serial number in pointers, so that a dump shows which object it is without the help of an id.
 */
public final class Turmoil {
    static final Object[] DIGITS = new Object[4096];
    static final AtomicReferenceArray<Numbered> LIVE = new AtomicReferenceArray<>(4000);
    static final AtomicLong SERIAL = new AtomicLong();
    static final AtomicLong FAULTS = new AtomicLong();
    static final AtomicLong LOADS = new AtomicLong();
    static volatile Object garbage;

    static final class Numbered {
        final Object low;
        final Object middle;
        final Object high;
        final int[] payload = new int[4];
        volatile int firstHash;
        boolean isEntered;

        Numbered(long serial) {
            low = DIGITS[(int) serial & 4095];
            middle = DIGITS[(int) (serial >> 12) & 4095];
            high = DIGITS[(int) (serial >> 24) & 4095];
        }

        void checkHash() {
            int hash = System.identityHashCode(this);
            if (firstHash == 0) firstHash = hash;
            if (firstHash != hash || hash <= 0) FAULTS.incrementAndGet();
        }

        synchronized void occupy() {
            if (isEntered) FAULTS.incrementAndGet();
            isEntered = true;
            if (chance(3)) checkHash();
            LockSupport.parkNanos(200_000);
            isEntered = false;
        }

        synchronized void await() throws InterruptedException {
            wait(1);
        }
    }

    interface Chore {
        void run() throws Exception;
    }

    static boolean chance(int oneIn) {
        return ThreadLocalRandom.current().nextInt(oneIn) == 0;
    }

    /** The first few are picked often, so that locks are contended and some objects are long-lived. */
    static int place() {
        return ThreadLocalRandom.current().nextInt(chance(4) ? 8 : LIVE.length());
    }

    static void repeat(String name, Chore chore) {
        Commands.daemon(name, () -> {
            try {
                for (; ; ) chore.run();
            } catch (Throwable e) {
                e.printStackTrace();
            }
        });
    }

    static void allocate() {
        for (int i = 0; i < 200; i++) garbage = chance(2) ? new byte[i * 8] : LIVE.get(place()).payload.clone();
        for (int i = 0; i < 3; i++) LIVE.set(place(), new Numbered(SERIAL.incrementAndGet()));
        LockSupport.parkNanos(200_000);
    }

    static void parkVirtualThreads() throws Exception {
        Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
        Semaphore room = new Semaphore(1500);
        repeat("start", () -> {
            room.acquire();
            start.invoke(null, (Runnable) () -> {
                Numbered onlyHere = new Numbered(SERIAL.incrementAndGet());
                LockSupport.parkNanos(ThreadLocalRandom.current().nextInt(2_000_000_000));
                onlyHere.checkHash();
                if (chance(4)) onlyHere.occupy();
                LIVE.set(place(), onlyHere);
                if (!Thread.currentThread().getName().isEmpty()) FAULTS.incrementAndGet();
                room.release();
            });
        });
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < DIGITS.length; i++) DIGITS[i] = new Object();
        for (int i = 0; i < LIVE.length(); i++) LIVE.set(i, new Numbered(SERIAL.incrementAndGet()));
        repeat("allocate", Turmoil::allocate);
        for (int i = 0; i < 3; i++) repeat("lock", () -> LIVE.get(place()).occupy());
        for (int i = 0; i < 2; i++) repeat("wait", () -> LIVE.get(place()).await());
        repeat("hash", () -> {
            LIVE.get(place()).checkHash();
            LockSupport.parkNanos(300_000);
        });
        repeat("load", () -> {
            OneClassLoader.newPlugin().run();
            if (LOADS.incrementAndGet() % 200 == 0) System.gc();
            LockSupport.parkNanos(1_000_000);
        });
        if (!System.getProperty("java.specification.version").equals("17")) parkVirtualThreads();
        Commands.serve(command -> command.equals("faults") ? FAULTS.get() : ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount());
    }
}
