import java.io.File;
import java.io.FileInputStream;
import java.io.RandomAccessFile;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Holds known memory outside the heap, and tells what the JVM counts. */
public final class Outside {
    static final int MIB = 1 << 20;
    static ByteBuffer owner, slice, duplicate, readOnly, onlySlice, freed, mapped, mappedReadOnly, mappedSlice;
    static ByteBuffer bare, bareTwin, barePart, overOwner, overFile, onHeap;
    static Buffer ints;
    static final List<Object> kept = new ArrayList<>();
    static final Object[] cache = new Object[100_000];
    static volatile Object garbage;
    private static Object unsafe;

    private Outside() {}

    /** Through reflection, since the compiler warns of every mention of the class. */
    private static Object callUnsafe(String name, Object... arguments) throws Exception {
        for (Method method : unsafe.getClass().getMethods()) {
            Class<?>[] types = method.getParameterTypes();
            boolean hasShortOffset = types.length > 1 && types[1] == int.class;
            if (method.getName().equals(name) && types.length == arguments.length && !hasShortOffset) {
                return method.invoke(unsafe, arguments);
            }
        }
        throw new NoSuchMethodException(name);
    }

    private static Object offsetOf(String field) throws Exception {
        return callUnsafe("objectFieldOffset", Buffer.class.getDeclaredField(field));
    }

    private static long addressOf(ByteBuffer buffer) throws Exception {
        return (Long) callUnsafe("getLong", buffer, offsetOf("address"));
    }

    /** A buffer with no cleaner and no attachment, as Netty and JNI make them. */
    private static ByteBuffer wrap(long address, int bytes) throws Exception {
        ByteBuffer buffer = (ByteBuffer) callUnsafe("allocateInstance", owner.getClass());
        callUnsafe("putLong", buffer, offsetOf("address"), address);
        callUnsafe("putInt", buffer, offsetOf("capacity"), bytes);
        return buffer;
    }

    private static long allocate(long bytes) throws Exception {
        long address = (Long) callUnsafe("allocateMemory", bytes);
        callUnsafe("setMemory", address, bytes, (byte) 1);
        return address;
    }

    private static void free(ByteBuffer buffer) throws Exception {
        try {
            callUnsafe("invokeCleaner", buffer);
        } catch (NoSuchMethodException onJdk8) {
            Method getter = buffer.getClass().getMethod("cleaner");
            getter.setAccessible(true);
            Object cleaner = getter.invoke(buffer);
            cleaner.getClass().getMethod("clean").invoke(cleaner);
        }
    }

    private static MappedByteBuffer map(FileChannel.MapMode mode, int bytes) throws Exception {
        File path = File.createTempFile("mapped", null, new File("."));
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
            file.setLength(bytes);
            return file.getChannel().map(mode, 0, bytes);
        } finally {
            path.delete();
        }
    }

    private static void makeBuffers() throws Exception {
        owner = ByteBuffer.allocateDirect(3 * MIB);
        slice = owner.slice();
        duplicate = owner.duplicate();
        readOnly = owner.asReadOnlyBuffer();
        ints = owner.asIntBuffer();
        onlySlice = ByteBuffer.allocateDirect(5000).slice();
        onHeap = ByteBuffer.allocate(100);
        mapped = map(FileChannel.MapMode.READ_WRITE, 2 * MIB);
        mappedReadOnly = map(FileChannel.MapMode.READ_ONLY, MIB);
        mappedSlice = mapped.slice();
        long address = allocate(7 * MIB);
        bare = wrap(address, 7 * MIB);
        bareTwin = wrap(address, MIB);
        barePart = wrap(address + MIB, MIB);
        overOwner = wrap(addressOf(owner), 3 * MIB);
        overFile = wrap(addressOf(mapped), MIB);
        freed = ByteBuffer.allocateDirect(MIB);
        free(freed);
    }

    private static String figures() {
        long direct = 0, inFiles = 0, metaspace = 0;
        for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
            if (pool.getName().equals("direct")) direct = pool.getMemoryUsed();
            if (pool.getName().equals("mapped")) inFiles = pool.getMemoryUsed();
        }
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("Metaspace")) metaspace = pool.getUsage().getCommitted();
        }
        return "{\"direct\":" + direct + ",\"mapped\":" + inFiles + ",\"metaspace\":" + metaspace
            + ",\"heap_max\":" + Runtime.getRuntime().maxMemory()
            + ",\"classes\":" + ManagementFactory.getClassLoadingMXBean().getLoadedClassCount()
            + ",\"threads\":" + ManagementFactory.getThreadMXBean().getThreadCount() + "}";
    }

    private static void idle() {
        while (true) LockSupport.park();
    }

    private static String obey(String command, int amount) throws Exception {
        switch (command) {
            case "figures": return figures();
            case "malloc": allocate((long) amount * MIB); break;
            case "direct": kept.add(ByteBuffer.allocateDirect(amount * MIB)); break;
            case "reserve": kept.add(wrap((Long) callUnsafe("allocateMemory", (long) amount * MIB), amount * MIB)); break;
            case "map": kept.add(map(FileChannel.MapMode.READ_WRITE, amount * MIB).load()); break;
            case "heap": kept.add(new byte[amount * MIB]); break;
            case "buffers": for (int i = 0; i < amount; i++) kept.add(ByteBuffer.allocateDirect(16)); break;
            case "threads": for (int i = 0; i < amount; i++) Commands.daemon("idler-" + i, Outside::idle); break;
            case "open": for (int i = 0; i < amount; i++) kept.add(new FileInputStream("/dev/null")); break;
            case "collect": System.gc(); break;
            case "churn":
                for (int i = 0; i < cache.length; i++) cache[i] = new int[4];
                for (int i = 0; i < amount * 1024; i++) garbage = new byte[1024];
                break;
            default: throw new IllegalArgumentException(command);
        }
        return "done";
    }

    public static void main(String[] arguments) throws Exception {
        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = field.get(null);
        makeBuffers();
        figures();
        Commands.serve(line -> {
            String[] words = line.split(" ");
            return obey(words[0], words.length > 1 ? Integer.parseInt(words[1]) : 0);
        });
    }
}
