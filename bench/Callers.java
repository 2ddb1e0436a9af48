import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;

/** Answers {@code calls} and {@code news} with the ns of one traced call or construction, and else with those of a turn of other work. */
public final class Callers {
    static volatile Object kept;

    static final class Traced {
        int total;

        void add(int amount) {
            total += amount;
        }
    }

    private static void work(String kind, Traced[] receivers, Map<Integer, String> names) {
        if (kind.equals("calls")) {
            for (int i = 0; i < receivers.length; i++) receivers[i].add(i);
        } else if (kind.equals("news")) {
            for (int i = 0; i < receivers.length; i++) kept = new Traced();
        } else {
            for (int i = 0; i < receivers.length; i++) names.put(i * 31 % 4096, Integer.toString(i));
        }
    }

    public static void main(String[] args) {
        Traced[] receivers = new Traced[1000];
        for (int i = 0; i < receivers.length; i++) receivers[i] = new Traced();
        Map<Integer, String> names = new HashMap<>();
        System.out.println("ready");
        for (Scanner commands = new Scanner(System.in); commands.hasNext(); ) {
            String kind = commands.next();
            long start = System.nanoTime();
            long turns = 0;
            for (; System.nanoTime() - start < 20_000_000; turns += receivers.length) work(kind, receivers, names);
            System.out.println((double) (System.nanoTime() - start) / turns);
        }
    }
}
