import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * A service that replaces a few of its records all the time, and with the argument {@code leak} also keeps some. Commands:
 * {@code keep MIB}, {@code waste MIB}, {@code leak}, and {@code exhaust heap|metaspace|threads|buffers}.
 */
public final class LongRunning {
    static final Map<Long, Session> SESSIONS = new HashMap<>();
    static final Object[] RECORDS = new Object[500];
    static final List<Object> KEPT = new ArrayList<>();
    static volatile boolean leaks;
    static volatile Object garbage;

    static final class Session {
        final byte[] state = new byte[200];
    }

    static void serve() {
        for (long turn = 0; ; turn++) {
            try {
                RECORDS[(int) (turn * 7 % RECORDS.length)] = new StringBuilder();
                if (leaks) SESSIONS.put(turn, new Session());
            } catch (OutOfMemoryError e) {
                garbage = null;
            }
            LockSupport.parkNanos(1_000_000);
        }
    }

    static String exhaust(String what) throws Exception {
        try {
            for (; ; ) {
                if (what.equals("heap")) KEPT.add(new byte[50_000]);
                if (what.equals("metaspace")) KEPT.add(OneClassLoader.newPlugin());
                if (what.equals("buffers")) KEPT.add(ByteBuffer.allocateDirect(1 << 20));
                if (what.equals("threads")) new Thread(null, Thread.currentThread(), "huge", 1L << 60).start();
            }
        } catch (OutOfMemoryError e) {
            KEPT.clear();
            return e.getMessage();
        }
    }

    static Object answer(String command) throws Exception {
        String[] words = command.split(" ");
        if (words[0].equals("exhaust")) return exhaust(words[1]);
        if (words[0].equals("leak")) return leaks = true;
        for (int i = 0; i < Integer.parseInt(words[1]) * 64; i++) {
            garbage = new byte[16_000];
            if (words[0].equals("keep")) KEPT.add(garbage);
        }
        return KEPT.size();
    }

    public static void main(String[] args) throws Exception {
        leaks = args.length > 0;
        for (int i = 0; i < RECORDS.length; i++) RECORDS[i] = new StringBuilder();
        Commands.daemon("service", LongRunning::serve);
        Commands.serve(LongRunning::answer);
    }
}
