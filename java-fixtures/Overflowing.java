import java.net.URL;
import java.net.URLClassLoader;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.*;
import java.util.concurrent.*;

/** Runs out of heap in the way that its argument names. Each way has a decoy: a smaller holder that is innocent. */
public final class Overflowing {
    static final class Session {
        final String user;
        final byte[] cart = new byte[600];
        final Map<String, Object> attributes = new HashMap<>();

        Session(int number) {
            user = "user-" + number;
            attributes.put("visits", number);
        }
    }

    static final class Event {
        Event next;
        final long[] payload = new long[20];
    }

    static final Map<Integer, List<Event>> TOPICS = new HashMap<>();

    static final class Account {
        final List<int[]> history = new ArrayList<>();
    }

    static final class Worker implements Runnable {
        final CountDownLatch isSet;
        byte[] scratch;

        Worker(CountDownLatch isSet) {
            this.isSet = isSet;
        }

        public void run() {
            try {
                scratch = new byte[300_000];
            } finally {
                isSet.countDown();
            }
            rest();
        }
    }

    static final class Handle {
        final byte[] state = new byte[2000];

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            rest();
        }
    }

    static final List<String> DECOY = new ArrayList<>();
    static final Map<String, Session> SESSIONS = new ConcurrentHashMap<>();
    static final Map<Integer, Session> BY_NUMBER = new TreeMap<>();
    static final List<Account> ACCOUNTS = new ArrayList<>();
    static final List<Object> PLUGINS = new ArrayList<>();
    static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[300_000]);
    static final StringBuilder LOG = new StringBuilder();
    static final ExecutorService MAILER = Executors.newSingleThreadExecutor();
    static Event oldest = new Event();
    static Statement shop;

    static void rest() {
        for (; ; ) java.util.concurrent.locks.LockSupport.park();
    }

    static void sessions(int number) {
        SESSIONS.put("key-" + number, new Session(number));
    }

    static void indexes(int number) {
        sessions(number);
        BY_NUMBER.put(number, SESSIONS.get("key-" + number));
    }

    static void local(int number) {
        for (List<Session> rows = new ArrayList<>(); ; ) rows.add(new Session(number++));
    }

    static void chain(int number) {
        Event newest = oldest;
        for (int i = number; ; i++) newest = newest.next = new Event();
    }

    static void histories(int number) {
        if (number < 20) ACCOUNTS.add(new Account());
        ACCOUNTS.get(number % ACCOUNTS.size()).history.add(new int[50]);
    }

    static void text(int number) {
        LOG.append("line ").append(number).append('\n');
    }

    static void threadLocals(int number) throws InterruptedException {
        CountDownLatch isSet = new CountDownLatch(1);
        Commands.daemon("pool-" + number, () -> {
            BUFFER.get();
            isSet.countDown();
            rest();
        });
        isSet.await();
    }

    static void workers(int number) throws InterruptedException {
        CountDownLatch isSet = new CountDownLatch(1);
        Commands.daemon("worker-" + number, new Worker(isSet));
        isSet.await();
    }

    static void queue(int number) {
        Session session = new Session(number);
        MAILER.execute(() -> {
            if (session.user != null) rest();
        });
    }

    static void recursion(int number) {
        byte[] scratch = new byte[50_000];
        recursion(number + 1);
        scratch[0]++;
    }

    static void serve(Semaphore started, int bytes) {
        byte[] body = new byte[bytes];
        started.release();
        while (body[0] == 0) java.util.concurrent.locks.LockSupport.parkNanos(Long.MAX_VALUE / 2);
    }

    static void connections(int number) throws InterruptedException {
        Semaphore started = new Semaphore(0);
        Commands.daemon("connection-" + number, () -> serve(started, 400_000));
        started.acquire();
    }

    /** From JDK 21. Only their scheduler holds them. */
    static void virtualThreads(int number) throws Exception {
        Semaphore started = new Semaphore(0);
        Object executor = Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        ((Executor) executor).execute(() -> serve(started, 100_000));
        started.acquire();
    }

    /** The JDK's frames hold its array too, and more nearly. */
    static void download(int number) throws java.io.IOException {
        for (java.io.OutputStream out = new java.io.ByteArrayOutputStream(); ; ) out.write(new byte[1000]);
    }

    /** Each list is reached from both its ends. */
    static void topics(int number) {
        TOPICS.computeIfAbsent(number % 1000, topic -> new LinkedList<>()).add(new Event());
    }

    static void tables(int number) {
        PLUGINS.add(new HashMap<>(Collections.singletonMap(0, 0)));
        ((Map<?, ?>) PLUGINS.get(number)).clear();
    }

    static void oversized(int number) {
        PLUGINS.add(new byte[number < 50 ? 100_000 : 1 << 30]);
    }

    static void finalizers(int number) {
        new Handle().state[0] = (byte) number;
    }

    static void loaders(int number) throws Exception {
        URL[] classPath = {Overflowing.class.getProtectionDomain().getCodeSource().getLocation()};
        PLUGINS.add(new URLClassLoader(classPath, null).loadClass("Overflowing$Cached").getField("SELF").get(null));
    }

    /** It needs H2 on the class path. */
    static void database(int number) throws SQLException {
        if (number == 0) {
            shop = DriverManager.getConnection("jdbc:h2:mem:shop").createStatement();
            shop.execute("create table orders(id int auto_increment primary key, customer varchar)");
        }
        shop.execute("insert into orders(customer) select 'customer ' || x from system_range(1, 2000)");
    }

    public static final class Cached {
        static final byte[] TABLE = new byte[400_000];
        public static final Cached SELF = new Cached();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 20_000; i++) DECOY.add("decoy-" + i);
        java.lang.reflect.Method way = Overflowing.class.getDeclaredMethod(args[0], int.class);
        for (int number = 0; ; number++) way.invoke(null, number);
    }
}
