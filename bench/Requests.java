import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;

/** Does little but make small, short-lived objects. It answers each command with the GB that its batch allocated. */
public final class Requests {
    static volatile Object response;

    static Object handle(int request) {
        Map<String, List<String>> headers = new HashMap<>();
        for (int i = 0; i < 8; i++) headers.computeIfAbsent("header-" + i % 4, key -> new ArrayList<>()).add("value " + request);
        return headers.toString();
    }

    private static long allocated() {
        return ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean()).getThreadAllocatedBytes(mainThreadId());
    }

    @SuppressWarnings("deprecation")
    private static long mainThreadId() {
        return Thread.currentThread().getId();
    }

    public static void main(String[] args) {
        System.out.println("ready");
        for (Scanner commands = new Scanner(System.in); commands.hasNext(); commands.next()) {
            long before = allocated();
            for (int request = 0; request < 100_000; request++) response = handle(request);
            System.out.println((allocated() - before) / 1e9);
        }
    }
}
