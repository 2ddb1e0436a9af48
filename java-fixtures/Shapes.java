import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** One of each thing that a heap walk can get wrong. */
public final class Shapes {
    interface Upper {
        Object X = new Object();
        int Y = 2;
    }

    interface Lower extends Upper {
        Object Z = new Object();
    }

    static class Base implements Upper {
        int p;
        static Object q = new TargetOfQ();
        Object a = new TargetOfA();
    }

    static final class Sub extends Base implements Lower {
        long r;
        Object b = new TargetOfB();
        static Object s = new TargetOfS();
    }

    static final class TargetOfA {}
    static final class TargetOfB {}
    static final class TargetOfQ {}
    static final class TargetOfS {}
    static final class Referent {}
    static final class OnlyInClassValue {}
    static final class InPluginsClassValue {}
    static final class OnlyOnStack {}
    static final class OfVirtualThread {}
    static final class Litter {}

    static final class Entry extends WeakReference<Object> implements Lower {
        final Object referent = new TargetOfA();

        Entry(Object key) {
            super(key);
        }
    }

    static final class Finalizable {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            garbage = this;
        }
    }

    static final class Late {
        static Object held = new TargetOfS();
    }

    static final class Slot extends ClassValue<Object[]> {
        @Override
        protected Object[] computeValue(Class<?> type) {
            return new Object[1000];
        }
    }

    static final Slot SLOT = new Slot();
    static final Sub SUB = new Sub();
    static final Object Z = Lower.Z;
    static final Referent REFERENT = new Referent();
    static final Object SOFT = new SoftReference<>(REFERENT);
    static final Object WEAK = new Entry(REFERENT);
    static final Object PHANTOM = new PhantomReference<>(REFERENT, new ReferenceQueue<>());
    static final Object FINALIZABLE = new Finalizable();
    static final Object[] SPARSE = new Object[100_000];
    static final int[][] GRID = new int[2][3];
    static final Runnable[] TWINS = {OneClassLoader.newPlugin(), OneClassLoader.newPlugin()};
    static final List<Runnable> LAMBDAS = new ArrayList<>();
    static final List<Thread> VIRTUAL_THREADS = new ArrayList<>();
    static Class<?> outer;
    static Object oddlyNamed;
    static Object loaderOnly;
    static Object unprepared;
    static String secret;
    static volatile Object garbage;

    static void holdOnStack(Object local, CountDownLatch started) {
        started.countDown();
        while (garbage != local) LockSupport.park();
    }

    static void fillClassValues() {
        Object[] values = SLOT.get(String.class);
        for (int i = 0; i < values.length; i++) values[i] = new OnlyInClassValue();
        SLOT.get(int.class)[0] = new OnlyInClassValue();
        // A class that can be unloaded holds a second such class, which holds the object.
        Class<?> inner = OneClassLoader.define(OneClassLoader.PLUGIN);
        outer = OneClassLoader.define(OneClassLoader.PLUGIN);
        SLOT.get(outer)[0] = inner;
        SLOT.get(inner)[0] = new InPluginsClassValue();
    }

    static void startVirtualThreads() throws Exception {
        CountDownLatch started = new CountDownLatch(1000);
        Runnable work = () -> holdOnStack(new OfVirtualThread(), started);
        for (int i = 0; i < 1000; i++) {
            VIRTUAL_THREADS.add((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work));
        }
        started.await();
    }

    static void build() throws Exception {
        SPARSE[77_777] = REFERENT;
        fillClassValues();
        Object captured = new Object();
        LAMBDAS.add(() -> garbage = captured);
        LAMBDAS.add(() -> garbage = captured.toString());
        // In modified UTF-8, and of the same lengths: U+1D49C, and a lone surrogate before an escape.
        oddlyNamed = OneClassLoader.instantiate(OneClassLoader.define(OneClassLoader.PLUGIN
                .replace("Plugin", "\u00ed\u00a0\u00b5\u00ed\u00b2\u009c")
                .replace("payloadField", "a\u00ed\u00a0\u0080\u001b_b c\"dd")));
        loaderOnly = java.lang.reflect.Array.newInstance(OneClassLoader.define(OneClassLoader.PLUGIN), 0)
                .getClass().getClassLoader();
        unprepared = Class.forName("Shapes$Late", false, Shapes.class.getClassLoader());
        CountDownLatch started = new CountDownLatch(1);
        Commands.daemon("</script>\u001b[31m", () -> holdOnStack(new OnlyOnStack(), started));
        started.await();
    }

    static Object answer(String command) throws Exception {
        if (command.equals("virtual")) startVirtualThreads();
        if (command.equals("prepare")) garbage = Late.held;
        if (command.equals("drop")) outer = null;
        if (command.equals("litter")) {
            for (int i = 0; i < 5000; i++) garbage = new Litter();
            garbage = null;
        }
        return "done";
    }

    public static void main(String[] args) throws Exception {
        secret = String.join(" ", args);
        build();
        Commands.serve(Shapes::answer);
    }
}
