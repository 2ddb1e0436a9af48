import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A heap of known values, equal strings and roomy lists. {@code exhaust} fills the heap, {@code bulk} adds 150 MiB of
 * arrays, and {@code tenants} leaks into one list of a map, beside items that leave. Any other command leaks.
 */
public final class Values {
    interface Limits {
        int MOST = 9;
    }

    static class Base {
        long inherited = Long.MIN_VALUE;
    }

    static final class Sample extends Base implements Limits {
        static short shared = -300;
        boolean yes = true;
        byte tiny = -7;
        char letter = '\u20ac';
        short small = -1234;
        int zero;
        int whole = -123456789;
        float third = 1f / 3;
        double huge = -1.5e300;
        String latin = "caf\u00e9";
        String wide = "\u20ac \ud83d\ude00";
        String risky = "=<b>\",\n";
        TimeUnit unit = TimeUnit.DAYS;
        Long boxed = 1L << 40;
        int[] numbers = {1, -2, 3};
        double[] reals = new double[1000];
        Object[] slots = new Object[5];
        WeakReference<Object> weak = new WeakReference<>(numbers);
    }

    static final class Row {
        final String status = new String("a duplicate".toCharArray());
        final List<Object> notes = new ArrayList<>(100);
    }

    static final class Session {
        final int number;
        final String user;

        Session(int number) {
            this.number = number;
            user = "user" + number;
        }
    }

    static final Sample SAMPLE = new Sample();
    static final Row[] ROWS = new Row[300];
    /** Alike for longer than what is recorded of them. All but the last are equal. */
    static final String[] PAGES = new String[4];
    static final Map<String, Session> SESSIONS = new HashMap<>();
    static final Map<UUID, List<Object>> BY_TENANT = new HashMap<>();
    static final List<Object> BULK = new ArrayList<>();

    static Object obey(String command) {
        List<long[]> ballast = new ArrayList<>();
        try {
            while (command.equals("exhaust")) ballast.add(new long[1 << 16]);
        } catch (OutOfMemoryError expected) {
            ballast.clear();
            return "full";
        }
        while (command.equals("bulk") && BULK.size() < 300) BULK.add(new long[1 << 16]);
        if (command.equals("tenants")) {
            for (int i = 0; i < 50; i++) BY_TENANT.computeIfAbsent(new UUID(i, -1), id -> new ArrayList<>(4000));
            List<Object> items = BY_TENANT.get(new UUID(7, -1));
            items.removeIf(item -> item.toString().equals("passing"));
            for (int i = 0; i < 400; i++) items.add(new StringBuilder(i < 40 ? "staying " + items.size() : "passing"));
            return items.size();
        }
        for (int i = 0; i < 100; i++) SESSIONS.put("<i>key-" + SESSIONS.size(), new Session(SESSIONS.size()));
        return SESSIONS.size();
    }

    static void hold(Object local) {
        while (local.hashCode() != 0) LockSupport.park();
    }

    public static void main(String[] args) throws Exception {
        Arrays.fill(SAMPLE.reals, 0.5);
        for (int i = 0; i < ROWS.length; i++) ROWS[i] = new Row();
        for (int i = 0; i < 100; i++) ROWS[i].notes.add(SAMPLE);
        char[] page = new char[20000];
        Arrays.fill(page, 'x');
        for (int i = 0; i < PAGES.length; i++) PAGES[i] = new String(page) + i / 3;
        Thread holder = Commands.daemon("holder", () -> hold(new Base()));
        while (holder.getState() != Thread.State.WAITING) Thread.yield();
        Commands.serve(Values::obey);
    }
}
