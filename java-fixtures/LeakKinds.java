import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;

/**
 * Leaks that are easy to miss or that need words of their own, each with a twin that has the fix.
 * Arguments: a scenario's name, then {@code leaking} or {@code fixed}. Each command does one more round of work.
 */
public final class LeakKinds {
    static boolean fixed;
    static int round;
    static int serial;

    static final class Payload {
        final byte[] bytes = new byte[400];
    }

    interface Scenario {
        void work() throws Exception;
    }

    static void times(int count, Scenario once) throws Exception {
        for (int i = 0; i < count; i++) once.work();
    }

    /** The newest request has the shortest path to the table. Rows leave as others come, unless it leaks. */
    static class RequestUnderWay implements Scenario {
        static final class Version {
            final List<Payload> rows;

            Version(List<Payload> rows) {
                this.rows = rows;
            }
        }

        static final class Request {
            Version seen;
        }

        static final class Table {
            Version current = new Version(new ArrayList<>());
        }

        static Request underWay;
        final Map<String, List<Table>> schemas = Collections.singletonMap("shop", Arrays.asList(new Table()));

        public void work() throws Exception {
            Table table = schemas.get("shop").get(0);
            if (fixed) table.current.rows.clear();
            times(1000, () -> table.current.rows.add(new Payload()));
            underWay = new Request();
            underWay.seen = table.current = new Version(table.current.rows);
        }
    }

    /** Only the fifth dump meets a request. */
    static final class RequestAtTheEnd extends RequestUnderWay {
        @Override
        public void work() throws Exception {
            super.work();
            if (round != 4) underWay = null;
        }
    }

    /** A persistent trie, to which readers have shorter paths in some dumps. */
    static final class Snapshots implements Scenario {
        static final class Branch {
            final Object[] children;

            Branch(Branch former, int shift, int key, Payload value) {
                children = former == null ? new Object[16] : former.children.clone();
                int slot = key >> shift & 15;
                children[slot] = shift == 0 ? value : new Branch((Branch) children[slot], shift - 4, key, value);
            }
        }

        static final class Account {
            Branch history;
        }

        static final class Reader {
            Branch current;
        }

        static final Reader READER = new Reader();
        static Branch beingRead;
        final List<Account> accounts = Arrays.asList(new Account());

        public void work() throws Exception {
            Account account = accounts.get(0);
            if (fixed) serial = 0;
            times(1000, () -> account.history = new Branch(account.history, 12, serial++, new Payload()));
            beingRead = round % 2 == 1 ? account.history : null;
            READER.current = round == 5 ? account.history : null;
        }
    }

    /** Its entries look like those of a weak map, by their name and by their dead reference. */
    static final class Journal implements Scenario {
        static final class JournalEntry {
            final WeakReference<Object> author = new WeakReference<>(new Object());
            final Payload text = new Payload();
        }

        final Deque<JournalEntry> entries = new ArrayDeque<>();

        public void work() throws Exception {
            times(500, () -> entries.add(new JournalEntry()));
            while (fixed && entries.size() > 500) entries.remove();
            System.gc();
        }
    }

    static final class Watchers implements Scenario {
        final List<WeakReference<Payload>> watchers = new ArrayList<>();

        public void work() throws Exception {
            if (fixed) watchers.removeIf(watcher -> watcher.get() == null);
            times(3000, () -> watchers.add(new WeakReference<>(new Payload())));
            System.gc();
        }
    }

    static final CountDownLatch LICENCE = new CountDownLatch(1);
    static final Semaphore RELEASES = new Semaphore(0);

    /** A dump knows only the frames that have a local, so this one uses its argument after the wait. */
    static void awaitLicence(Payload resource) {
        RELEASES.release();
        try {
            if (!fixed) LICENCE.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        resource.bytes[0] = 1;
    }

    /** Returns when all have been released, or else when the first is stuck. */
    static void collect(int dropped) throws InterruptedException {
        int awaited = fixed ? dropped : round == 0 ? 1 : 0;
        do {
            System.gc();
        } while (!RELEASES.tryAcquire(awaited, 1, TimeUnit.SECONDS));
    }

    static final class StuckFinalizer implements Scenario {
        static final class Socket {
            final Payload buffer = new Payload();

            @Override
            @SuppressWarnings({"deprecation", "removal"})
            protected void finalize() {
                awaitLicence(buffer);
            }
        }

        public void work() throws Exception {
            times(400, Socket::new);
            collect(400);
        }
    }

    /** By reflection, since JDK 8 has no Cleaner. */
    static final class StuckCleaner implements Scenario {
        Object cleaner;
        Method register;

        public void work() throws Exception {
            if (round == 0) {
                Class<?> type = Class.forName("java.lang.ref.Cleaner");
                ThreadFactory janitors = task -> new Thread(task, "janitor");
                cleaner = type.getMethod("create", ThreadFactory.class).invoke(null, janitors);
                register = type.getMethod("register", Object.class, Runnable.class);
            }
            times(400, () -> {
                Payload resource = new Payload();
                register.invoke(cleaner, new Object(), (Runnable) () -> awaitLicence(resource));
            });
            collect(400);
        }
    }

    /** One loader gets a new copy of a class, under a new name, for each use. */
    static final class Stubs implements Scenario {
        static final class StubLoader extends ClassLoader {
            void defineStub(int number) {
                String classFile = OneClassLoader.PLUGIN.replace("Plugin", "S" + (10000 + number));
                byte[] bytes = classFile.getBytes(StandardCharsets.ISO_8859_1);
                defineClass(null, bytes, 0, bytes.length);
            }
        }

        final StubLoader loader = new StubLoader();

        public void work() throws Exception {
            times(fixed && round > 0 ? 0 : 250, () -> loader.defineStub(serial++));
        }
    }

    static final class Textures implements Scenario {
        final Map<Integer, ByteBuffer> loaded = new HashMap<>();

        public void work() throws Exception {
            if (fixed) serial = 0;
            times(10, () -> loaded.computeIfAbsent(serial++, number -> ByteBuffer.allocateDirect(200_000)));
        }
    }

    static final class Pools implements Scenario {
        ExecutorService pool;

        public void work() throws Exception {
            times(5, () -> {
                if (!fixed || pool == null) pool = Executors.newFixedThreadPool(2);
                times(2, () -> pool.submit(() -> {}).get());
            });
        }
    }

    static final class RequestTrail implements Scenario {
        static final ThreadLocal<List<Payload>> TRAIL = ThreadLocal.withInitial(ArrayList::new);
        final Semaphore requests = new Semaphore(0);
        final Semaphore answers = new Semaphore(0);

        void serve() {
            for (; ; answers.release()) {
                requests.acquireUninterruptibly();
                TRAIL.get().add(new Payload());
                if (fixed) TRAIL.remove();
            }
        }

        public void work() throws Exception {
            if (round == 0) Commands.daemon("worker", this::serve);
            requests.release(300);
            answers.acquire(300);
        }
    }

    static Scenario scenario;

    public static void main(String[] args) throws Exception {
        fixed = args[1].equals("fixed");
        scenario = (Scenario) Class.forName("LeakKinds$" + args[0]).getDeclaredConstructor().newInstance();
        Commands.serve(command -> {
            scenario.work();
            return ++round;
        });
    }
}
