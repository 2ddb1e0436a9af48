import java.lang.reflect.Field;

/** Holds a virtual thread as a pause may find one: allocated, with its constructor still to run. */
public final class Unfinished {
    static Object thread;

    public static void main(String[] args) throws Exception {
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field only = unsafe.getDeclaredField("theUnsafe");
        only.setAccessible(true);
        thread = unsafe.getMethod("allocateInstance", Class.class).invoke(only.get(null), Class.forName("java.lang.VirtualThread"));
        System.gc();
        Commands.serve(command -> thread != null);
    }
}
