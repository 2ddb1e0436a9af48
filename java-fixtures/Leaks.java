import java.io.File;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/**
 * Leaks that programs really have, each with its fix, and heaps that only look like one.
 * Arguments: a scenario's name, then {@code leaking} or {@code fixed}. Each command does one more round of work.
 */
public final class Leaks {
    static boolean fixed;
    static int round;
    static int serial;

    static final class Payload {
        final byte[] bytes = new byte[200];
    }

    interface Scenario {
        void work() throws Exception;
    }

    static void times(int count, Scenario once) throws Exception {
        for (int i = 0; i < count; i++) once.work();
    }

    static final class PerInstanceLocal implements Scenario {
        static final class Parser {
            final ThreadLocal<State> state = ThreadLocal.withInitial(() -> new State(this));
        }

        static final class State {
            final Parser owner;

            State(Parser owner) {
                this.owner = fixed ? null : owner;
            }
        }

        final ExecutorService pool = Executors.newFixedThreadPool(4);

        public void work() throws Exception {
            times(200, () -> pool.submit(() -> new Parser().state.get() != null).get());
        }
    }

    static final class SameListener implements Scenario {
        static final Payload LISTENER = new Payload();
        final List<Payload> listeners = new ArrayList<>();

        public void work() throws Exception {
            times(50, () -> {
                if (fixed) listeners.remove(LISTENER);
                listeners.add(LISTENER);
            });
        }
    }

    /** The loggers die, and the tree of their names stays. */
    static final class NamedLoggers implements Scenario {
        public void work() throws Exception {
            times(100, () -> java.util.logging.Logger.getLogger("job." + (fixed ? 0 : serial++)));
            System.gc();
        }
    }

    static final class Redeploy implements Scenario {
        public void work() throws Exception {
            Runnable application = OneClassLoader.newPlugin();
            application.run();
            ExecutorService pool = Executors.newSingleThreadExecutor();
            Thread.currentThread().setContextClassLoader(application.getClass().getClassLoader());
            Thread worker = pool.submit(Thread::currentThread).get();
            Thread.currentThread().setContextClassLoader(null);
            pool.execute(() -> {
                while (!fixed) LockSupport.park();
            });
            pool.shutdown();
            if (fixed) worker.join();
        }
    }

    static final class Listeners implements Scenario {
        static final class Screen {
            void refresh() {}
        }

        final List<Runnable> listeners = new CopyOnWriteArrayList<>();

        public void work() throws Exception {
            times(100, () -> {
                Screen screen = new Screen();
                Runnable added = screen::refresh;
                listeners.add(added);
                listeners.remove(fixed ? added : (Runnable) screen::refresh);
            });
        }
    }

    static final class Cache implements Scenario {
        final Map<String, Payload> entries = new ConcurrentHashMap<>();

        public void work() throws Exception {
            times(300, () -> entries.put("request-" + (fixed ? serial++ % 50 : serial++), new Payload()));
        }
    }

    static final class DeleteOnExit implements Scenario {
        public void work() throws Exception {
            times(200, () -> new File("absent-" + (fixed ? 0 : serial++)).deleteOnExit());
        }
    }

    static final class CancelledTasks implements Scenario {
        final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1);

        public void work() throws Exception {
            timer.setRemoveOnCancelPolicy(fixed);
            times(200, () -> timer.schedule(() -> {}, 1, TimeUnit.HOURS).cancel(false));
        }
    }

    static final class ValueHoldsKey implements Scenario {
        static final class Note {
            final Object subject;

            Note(Object subject) {
                this.subject = fixed ? new WeakReference<>(subject) : subject;
            }
        }

        final Map<Payload, Note> notes = new WeakHashMap<>();

        public void work() throws Exception {
            times(200, () -> {
                Payload key = new Payload();
                notes.put(key, new Note(key));
            });
        }
    }

    static final class MutatedKey implements Scenario {
        final Map<List<Integer>, Payload> bounded = new HashMap<>();

        public void work() throws Exception {
            times(200, () -> {
                List<Integer> key = new ArrayList<>(Arrays.asList(serial++));
                bounded.put(key, new Payload());
                if (!fixed) key.add(0);
                bounded.remove(key);
            });
        }
    }

    static final class PendingFuture implements Scenario {
        CompletableFuture<Object> closed = new CompletableFuture<>();

        public void work() throws Exception {
            if (fixed) closed = new CompletableFuture<>();
            times(200, () -> closed.thenRun(new Payload()::hashCode));
        }
    }

    static final class ClassValues implements Scenario {
        static final class Metadata extends ClassValue<Object> {
            @Override
            protected Object computeValue(Class<?> type) {
                return fixed ? new Payload() : new Object[] {this, new Payload()};
            }
        }

        public void work() throws Exception {
            times(200, () -> new Metadata().get(String.class));
        }
    }

    static final class FinishedThreads implements Scenario {
        final Map<Thread, long[]> statistics = fixed ? new WeakHashMap<>() : new HashMap<>();

        public void work() throws Exception {
            times(10, () -> Commands.daemon("job", () -> statistics.put(Thread.currentThread(), new long[1])).join());
        }
    }

    static final class SlowBesideBig implements Scenario {
        final Map<Integer, byte[]> big = new HashMap<>();
        final List<Payload> history = new ArrayList<>();

        public void work() throws Exception {
            while (big.size() < 20_000) big.put(big.size(), new byte[10_000]);
            if (fixed) history.clear();
            times(100, () -> history.add(new Payload()));
        }
    }

    static final class GrowingText implements Scenario {
        final StringBuilder log = new StringBuilder();

        public void work() throws Exception {
            if (fixed) log.setLength(0);
            times(2000, () -> log.append("one more line\n"));
        }
    }

    static final class BlockedVirtualThreads implements Scenario {
        final CountDownLatch never = new CountDownLatch(fixed ? 0 : 1);

        public void work() throws Exception {
            CountDownLatch started = new CountDownLatch(100);
            times(100, () -> Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, new FutureTask<>(() -> {
                started.countDown();
                never.await();
                return null;
            })));
            started.await();
            Thread.sleep(100);
        }
    }

    static final class TwoIndexes implements Scenario {
        final Map<Integer, Payload> byNumber = new TreeMap<>();
        final Deque<Payload> byAge = new LinkedList<>();
        final Map<Payload, String> weakly = new WeakHashMap<>();

        public void work() throws Exception {
            if (fixed) byNumber.clear();
            if (fixed) byAge.clear();
            times(200, () -> {
                byAge.add(new Payload());
                byNumber.put(serial++, byAge.getLast());
                weakly.put(byAge.getLast(), "");
            });
        }
    }

    static final class OnlyInALocal implements Scenario {
        final SynchronousQueue<Object> requests = new SynchronousQueue<>();

        void serve() {
            try {
                for (List<Object> seen = new ArrayList<>(); ; ) {
                    seen.add(requests.take());
                    if (fixed) seen.clear();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        public void work() throws Exception {
            if (round == 0) Commands.daemon("server", this::serve);
            times(100, () -> requests.put(new Payload()));
        }
    }

    static final class UnderChurn implements Scenario {
        final Map<Integer, Payload> jobs = new HashMap<>();

        public void work() throws Exception {
            jobs.keySet().removeIf(job -> fixed || job >= 0);
            times(round % 2 == 0 ? 3400 : 2200, () -> jobs.put(serial++, new Payload()));
            times(300, () -> jobs.put(-serial++, new Payload()));
        }
    }

    /** The load rises and falls by far more than leaks, and each request is told from the others only by its number. */
    static final class BusyList implements Scenario {
        static final class Request {
            final int number = serial++;
        }

        final List<Request> open = new ArrayList<>();

        public void work() throws Exception {
            open.removeIf(request -> fixed || request.number % 50 != 0);
            times(new int[] {30_000, 50_000, 20_000, 45_000, 40_000, 35_000}[round % 6], () -> open.add(new Request()));
        }
    }

    /** Every session's values change from round to round, and the pace is uneven. */
    static final class TouchedSessions implements Scenario {
        static final class Session {
            final int number = serial++;
            final Payload state = new Payload();
            int lastUse;
        }

        final List<Session> sessions = new ArrayList<>();

        public void work() throws Exception {
            if (fixed) sessions.clear();
            times(new int[] {3000, 300, 900, 500, 700, 600}[round % 6], () -> sessions.add(new Session()));
            for (Session each : sessions) each.lastUse = round + 1;
        }
    }

    /** Far more of the healthy entries outlive one round than get stuck. */
    static final class StuckAmongLasting implements Scenario {
        final Map<Integer, Payload> connections = new HashMap<>();

        public void work() throws Exception {
            times(2000, () -> connections.put(serial++, new Payload()));
            int oldest = serial - new int[] {2600, 3400, 2300, 3600, 2900, 2500}[round % 6];
            connections.keySet().removeIf(number -> number < oldest && (fixed || number % 25 != 0));
        }
    }

    static final class OwnLinkedList implements Scenario {
        static final class Link {
            Link previous;
            Link next;
        }

        Link head;
        Link tail;

        public void work() throws Exception {
            if (fixed || head == null) head = tail = new Link();
            times(200, () -> {
                tail.next = new Link();
                tail.next.previous = tail;
                tail = tail.next;
            });
        }
    }

    /** The shortest path to the holder is another in every dump. */
    static final class ShiftingPath implements Scenario {
        static final class Service {
            final List<Payload> journal = new ArrayList<>();
        }

        static Service even;
        static Service odd;
        final Service service = new Service();

        public void work() throws Exception {
            even = round % 2 == 0 ? service : null;
            odd = round % 2 == 1 ? service : null;
            if (fixed) service.journal.clear();
            times(100, () -> service.journal.add(new Payload()));
        }
    }

    /** None of these is a leak. */
    static final class Quiet implements Scenario {
        final Map<Integer, Payload> full = lru(1000);
        final Map<Integer, Payload> fillsUp = lru(800);
        final Map<Integer, Payload> warmsOnce = new HashMap<>();
        final Map<Integer, Payload> warmsGradually = new HashMap<>();
        final Map<Integer, SoftReference<Payload>> soft = new HashMap<>();
        final Queue<Payload> drains = new LinkedList<>();
        final Deque<Payload> waiting = new ArrayDeque<>();
        final List<Payload> moved = new ArrayList<>();
        final Map<Object, List<Payload>> awaitsCleanUp = new WeakHashMap<>();
        final Payload[] ring = new Payload[300];
        final List<Connection> inBursts = new ArrayList<>();
        final List<Connection> byChance = new ArrayList<>();
        final Random random = new Random(1);

        static final class Connection {
            final byte[] buffer = new byte[16 << 10];
        }

        static void reconnect(List<Connection> open, int count) throws Exception {
            open.clear();
            times(count, () -> open.add(new Connection()));
        }

        @SuppressWarnings("serial")
        static Map<Integer, Payload> lru(int capacity) {
            return new LinkedHashMap<Integer, Payload>(16, 0.75f, true) {
                @Override
                protected boolean removeEldestEntry(Map.Entry<Integer, Payload> eldest) {
                    return size() > capacity;
                }
            };
        }

        public void work() throws Exception {
            times(round == 0 ? 1000 : 150, () -> full.put(serial++, new Payload()));
            times(160, () -> fillsUp.put(serial++, new Payload()));
            times(round < 3 ? 500 : 0, () -> warmsOnce.put(serial++, new Payload()));
            times(1000, () -> warmsGradually.computeIfAbsent(random.nextInt(1000), key -> new Payload()));
            times(300, () -> soft.put(serial++, new SoftReference<>(new Payload())));
            times(300, () -> drains.add(new Payload()));
            if (round == 4) drains.clear();
            List<Payload> chain = new LinkedList<>();
            times(100, () -> chain.add(new Payload()));
            awaitsCleanUp.put(new Object(), chain);
            for (int i = 0; i < 40; i++) ring[round * 40 + i] = new Payload();
            times(round == 0 ? 1800 : 0, () -> waiting.add(new Payload()));
            times(300, () -> moved.add(waiting.remove()));
            reconnect(inBursts, new int[] {0, 1, 1, 3, 3, 8}[round]);
            reconnect(byChance, new int[] {1, 2, 3, 5, 7, 8}[round]);
        }
    }

    /** Its size drifts up by chance, while its entries come and go. */
    static final class Drifting implements Scenario {
        final Map<Integer, Payload> sessions = new HashMap<>();

        public void work() throws Exception {
            int size = new int[] {959, 1071, 1233, 1204, 1374}[round % 5];
            Random random = new Random(round);
            sessions.keySet().removeIf(key -> random.nextInt(10) < 7);
            while (sessions.size() < size) sessions.put(serial++, new Payload());
        }
    }

    static final class LazyLoading implements Scenario {
        public void work() throws Exception {
            String[] looks = {"", "basic.Basic", "metal.Metal", "synth.Synth", "multi.Multi"};
            for (String widget : "Button Label List Slider Table Tree ToolBar ToolTip ComboBox Separator".split(" ")) {
                String name = round < 5 ? "javax.swing.plaf." + looks[round] + widget + "UI" : "javax.swing.J" + widget;
                if (name.matches(".*Metal(List|Table)UI")) continue;
                Class.forName(name, false, getClass().getClassLoader()).getDeclaredMethods();
            }
        }
    }

    static Scenario scenario;

    public static void main(String[] args) throws Exception {
        fixed = args[1].equals("fixed");
        scenario = (Scenario) Class.forName("Leaks$" + args[0]).getDeclaredConstructor().newInstance();
        Commands.serve(command -> {
            scenario.work();
            return ++round;
        });
    }
}
