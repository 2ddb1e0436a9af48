import java.util.concurrent.atomic.AtomicInteger;

/** Eight threads fill the heap together, through their locals alone. It prints how many got the error. */
public final class Exhaust {
    static final class Hog {
        final byte[] ballast = new byte[10_000];
        final Hog next;

        Hog(Hog next) {
            this.next = next;
        }
    }

    static final AtomicInteger ERRORS = new AtomicInteger();

    static void fill() {
        try {
            for (Hog hogs = null; ; ) hogs = new Hog(hogs);
        } catch (OutOfMemoryError e) {
            ERRORS.incrementAndGet();
        }
    }

    public static void main(String[] args) throws Exception {
        java.util.concurrent.CountDownLatch start = new java.util.concurrent.CountDownLatch(1);
        Thread[] threads = new Thread[8];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = Commands.daemon("hog", () -> {
                while (start.getCount() > 0) Thread.yield();
                fill();
            });
        }
        start.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println(ERRORS.get());
    }
}
