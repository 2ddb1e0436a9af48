import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;
import java.util.SplittableRandom;

/** The default workload: about {@code args[0]} objects, five for each account. {@link Workload} has its commands. */
public final class Accounts {
    static final class Account {
        final String holder;
        Account referrer;

        Account(long number) {
            holder = "holder " + number;
        }
    }

    private final Map<Long, Account> byNumber = new HashMap<>();
    private final SplittableRandom dice = new SplittableRandom(42);
    private volatile long longestGap;
    static volatile byte[] discarded;

    private static long numberOf(int position) {
        return 1000 + 104_729L * position;
    }

    private int open(int more) {
        for (int position = byNumber.size(), end = position + more; position < end; position++) {
            Account account = new Account(position);
            byNumber.put(numberOf(position), account);
            account.referrer = byNumber.get(numberOf(dice.nextInt(position + 1)));
        }
        return byNumber.size();
    }

    private void watchForGaps() {
        try {
            while (true) {
                long asleepAt = System.nanoTime();
                Thread.sleep(1);
                longestGap = Math.max(longestGap, System.nanoTime() - asleepAt);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private double takeLongestGap() throws InterruptedException {
        Thread.sleep(50);
        double millis = longestGap / 1e6;
        longestGap = 0;
        return millis;
    }

    private static long sum(java.util.function.ToLongFunction<GarbageCollectorMXBean> figure) {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(figure).sum();
    }

    private static double timeYoungCollections() {
        long collections = sum(GarbageCollectorMXBean::getCollectionCount);
        long millis = sum(GarbageCollectorMXBean::getCollectionTime);
        for (long bytes = 0; bytes < 5L << 30; bytes += 1024) discarded = new byte[1024];
        return (sum(GarbageCollectorMXBean::getCollectionTime) - millis)
                / Math.max(1.0, sum(GarbageCollectorMXBean::getCollectionCount) - collections);
    }

    public static void main(String[] args) throws InterruptedException {
        Accounts accounts = new Accounts();
        int initial = accounts.open(Integer.parseInt(args[0]) / 5);
        System.gc();
        Thread watcher = new Thread(accounts::watchForGaps);
        watcher.setDaemon(true);
        watcher.start();
        System.out.println("ready");
        for (Scanner commands = new Scanner(System.in); commands.hasNext(); ) {
            switch (commands.next()) {
                case "stall": System.out.println(accounts.takeLongestGap()); break;
                case "young": System.out.println(timeYoungCollections()); break;
                default: System.out.println(accounts.open(initial / 100));
            }
        }
    }
}
