import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** Each command makes a known number of calls. The nested classes are for tracing, but for {@link Plain}. */
public final class Calling {
    static final List<Object> KEPT = new ArrayList<>();
    static final Counter EARLY = new Counter();

    static class Basket {
        final List<Item> items = new ArrayList<>();

        void add(Item item) {
            items.add(item);
            item.price();
        }
    }

    static final class Cart extends Basket {
        Cart() {
            this(Tax.of(1));
        }

        Cart(int unused) {}

        void fill(int count) {
            for (int i = 0; i < count; i++) add(new Item());
        }
    }

    interface Priced {
        default int price() {
            return Tax.of(2);
        }
    }

    static final class Item implements Priced, Comparable<Item> {
        @Override
        public int compareTo(Item other) {
            return 0;
        }
    }

    static final class Tax {
        static int of(int amount) {
            switch (amount) {
                case 0: return 0;
                case 1: return 5;
                case 2: return 7;
                default: return fibonacci(amount);
            }
        }

        static int fibonacci(int n) {
            return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
        }

        static void fall(int depth) {
            if (depth == 0) throw new IllegalStateException();
            fall(depth - 1);
        }
    }

    static class Fragile {
        Fragile(boolean breaks) {
            if (breaks) throw new IllegalStateException();
        }
    }

    static final class Heir extends Fragile {
        Heir(int depth) {
            super(check(depth));
        }

        static boolean check(int depth) {
            if (depth >= 0) Tax.fall(depth);
            return true;
        }
    }

    static final class Sized extends ArrayList<Object> {
        private static final long serialVersionUID = 1;

        Sized(int size) {
            super(size);
        }
    }

    static final class Tags extends HashSet<String> {
        private static final long serialVersionUID = 1;

        Tags(Collection<String> all) {
            super(all);
        }

        @Override
        public boolean add(String tag) {
            return super.add(tag);
        }
    }

    static final class Counter {
        int count;

        synchronized void bump() {
            count++;
        }

        void bumpSlowly(int times) {
            for (int i = 0; i < times; i++) {
                bump();
                Thread.yield();
            }
        }

        void bumpInLambda(int times) {
            IntStream.range(0, times).forEach(i -> bump());
        }

        void recover() {
            Plain.attempt(() -> new Heir(3));
            Plain.attempt(() -> new Heir(-1));
            Plain.attempt(() -> new Sized(-1));
            bump();
        }

        void block() {
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException e) {
                bump();
            }
        }
    }

    /** As a loader it shares only the classes that match, like an OSGi bundle's. */
    static final class Plain extends ClassLoader {
        private final String shared;

        Plain(String shared) {
            this.shared = shared;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
            if (name.matches(shared)) return Class.forName(name, false, null);
            if (!name.equals("Plugin")) throw new ClassNotFoundException(name);
            byte[] bytes = OneClassLoader.PLUGIN.getBytes(java.nio.charset.StandardCharsets.ISO_8859_1);
            return defineClass(null, bytes, 0, bytes.length);
        }

        static void attempt(Callable<?> work) {
            try {
                work.call();
            } catch (Exception expected) {
                return;
            }
            throw new AssertionError();
        }
    }

    static void inThreads(int count, boolean areVirtual, Runnable work) throws Exception {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            threads.add(areVirtual ? (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work)
                    : Commands.daemon("worker", work));
        }
        for (Thread each : threads) each.join();
    }

    static Object obey(String command) throws Exception {
        switch (command) {
            case "shop":
                Cart cart = new Cart();
                KEPT.add(cart);
                cart.fill(100);
                cart.items.sort(null);
                return Tax.of(10);
            case "throw": EARLY.recover(); break;
            case "callback": KEPT.add(new Tags(Arrays.asList("a", "b", "c"))); break;
            case "lambda": EARLY.bumpInLambda(50); break;
            case "threads": inThreads(4, false, () -> EARLY.bumpSlowly(5000)); break;
            case "virtual": inThreads(200, true, () -> new Counter().bumpSlowly(20)); break;
            case "isolated": OneClassLoader.instantiate(new Plain("java.*").loadClass("Plugin")).run(); break;
            case "block": while (Commands.daemon("blocked", EARLY::block).getState() == Thread.State.NEW) Thread.yield(); break;
            case "brief": new Cart().fill(10); break;
            case "grow": ((Cart) KEPT.get(0)).fill(2000); break;
            case "forget": KEPT.clear(); break;
            case "gc": System.gc(); break;
            case "churn":
                Commands.daemon("churn", () -> {
                    for (Object[] recent = new Object[500]; ; Thread.yield()) {
                        for (int i = 0; i < recent.length; i++) {
                            recent[i] = new Item();
                            java.util.concurrent.locks.LockSupport.parkNanos(1000);
                        }
                    }
                });
                break;
            default: throw new IllegalArgumentException(command);
        }
        return "done";
    }

    public static void main(String[] args) throws Exception {
        Commands.serve(Calling::obey);
    }
}
