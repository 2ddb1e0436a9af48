import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.PlatformManagedObject;

/** Prints {@code ready}, then answers each line of standard input with one line. {@code hprof PATH} writes a heap dump. */
final class Commands {
    interface Handler {
        Object answer(String command) throws Exception;
    }

    static void serve(Handler handler) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        System.out.println("ready");
        for (String line; (line = in.readLine()) != null; ) {
            if (line.equals("exit")) System.exit(7);
            System.out.println(line.equals("ping") ? "pong" : line.startsWith("hprof ") ? dumpHeap(line.substring(6)) : handler.answer(line));
        }
    }

    /** Boxing it at once resolves Boolean. While it is not, the engines differ on JDK 17 about the constant that names it. */
    private static final Boolean LIVE_ONLY = true;

    /** As jcmd does, without starting another JVM. */
    static String dumpHeap(String path) throws Exception {
        Class<?> bean = Class.forName("com.sun.management.HotSpotDiagnosticMXBean");
        bean.getMethod("dumpHeap", String.class, boolean.class)
                .invoke(ManagementFactory.getPlatformMXBean(bean.asSubclass(PlatformManagedObject.class)), path, LIVE_ONLY);
        return path;
    }

    static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private Commands() {}
}
