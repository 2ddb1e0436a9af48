import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * Gives G1 a long scan of its root regions, among young virtual threads that alone hold their old names.
 * {@code begin} returns as that scan starts, and {@code end} with how many of the names were freed.
 */
public final class RootScan {
    static final int COUNT = 60_000;
    static final WeakReference<?>[] NAMES = new WeakReference<?>[COUNT];
    static Object[] threads;
    static Thread collection;

    /** Each thread lies in a large array, which is slow to scan. */
    static Object[][] youngThreadsWithOldNames() throws Exception {
        threads = null;
        String[] names = new String[COUNT];
        Arrays.setAll(names, i -> "thread " + i);
        Arrays.setAll(NAMES, i -> new WeakReference<>(names[i]));
        System.gc();
        System.gc();
        Class<?> builderType = Class.forName("java.lang.Thread$Builder");
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        Method name = builderType.getMethod("name", String.class);
        Method unstarted = builderType.getMethod("unstarted", Runnable.class);
        Object[][] padded = new Object[COUNT][400];
        for (int i = 0; i < COUNT; i++) {
            Arrays.fill(padded[i], NAMES);
            padded[i][0] = unstarted.invoke(name.invoke(builder, names[i]), (Runnable) () -> {});
        }
        return padded;
    }

    static int begin() throws Exception {
        Object[][] padded = youngThreadsWithOldNames();
        WeakReference<Object> untilPause = new WeakReference<>(new Object());
        collection = Commands.daemon("collect", System::gc);
        while (untilPause.get() != null) Thread.sleep(1);
        threads = Arrays.stream(padded).map(each -> each[0]).toArray();
        return threads.length;
    }

    static long end() throws Exception {
        collection.join();
        return Arrays.stream(NAMES).filter(name -> name.get() == null).count();
    }

    public static void main(String[] args) throws Exception {
        Commands.serve(command -> command.equals("begin") ? (Object) begin() : (Object) end());
    }
}
