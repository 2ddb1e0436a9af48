import java.lang.reflect.Field;
import java.util.concurrent.CountDownLatch;

/** Objects in every state that a header can have. Each keeps its place in {@link #KEPT} for life. */
public final class Headers {
    static final int GROUP = 500;
    enum State { PLAIN, HASHED_BEFORE, HASHED_AFTER, LOCKED, HASHED_AND_LOCKED, WAITED_ON, LOCKED_AFTER, HASHED_UNDER_LOCK_AFTER }

    static final Object[] KEPT = new Object[GROUP * State.values().length];
    static final int[] FIRST_HASHES = new int[KEPT.length];
    /** All replaced at each step: by hashed objects, and by clones of kept ones. */
    static final Object[] REPLACED = new Object[2 * GROUP];
    /** At every other step only the JVM's weak table of strings has it. */
    static Object comesAndGoes = name().intern();
    static volatile CountDownLatch release = new CountDownLatch(1);
    static int steps;
    static int changedHashes;

    static String name() {
        return new StringBuilder("comes and ").append("goes").toString();
    }

    static void hash(State state) {
        for (int i = state.ordinal() * GROUP; i < (state.ordinal() + 1) * GROUP; i++) {
            int hash = System.identityHashCode(KEPT[i]);
            if (FIRST_HASHES[i] == 0) FIRST_HASHES[i] = hash;
            if (FIRST_HASHES[i] != hash) changedHashes++;
        }
    }

    static void whileLocked(int index, int end, Commands.Handler action) throws Exception {
        synchronized (KEPT[index]) {
            if (index + 1 < end) whileLocked(index + 1, end, action);
            else action.answer("");
        }
    }

    static void holdUntilRelease(State state) throws Exception {
        CountDownLatch held = new CountDownLatch(1);
        CountDownLatch until = release;
        Commands.daemon(state.name(), () -> {
            try {
                whileLocked(state.ordinal() * GROUP, (state.ordinal() + 1) * GROUP, ignored -> {
                    held.countDown();
                    until.await();
                    return null;
                });
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        held.await();
    }

    static void replace() {
        for (int i = 0; i < GROUP; i++) {
            REPLACED[i] = new Object();
            REPLACED[i].hashCode();
            REPLACED[GROUP + i] = ((int[]) KEPT[i]).clone();
        }
    }

    static int step() throws Exception {
        steps++;
        replace();
        comesAndGoes = steps % 2 == 1 ? null : name().intern();
        if (steps == 1) {
            hash(State.HASHED_AFTER);
            holdUntilRelease(State.LOCKED_AFTER);
            holdUntilRelease(State.HASHED_UNDER_LOCK_AFTER);
            hash(State.HASHED_UNDER_LOCK_AFTER);
        }
        if (steps == 3) release.countDown();
        if (steps >= 3) System.gc();
        for (State state : State.values()) {
            if (steps >= 4 || FIRST_HASHES[state.ordinal() * GROUP] != 0) hash(state);
        }
        return changedHashes;
    }

    /** The largest chi-square, over each eight adjacent bits of the hashes of the kept objects; about 255 if they are random. */
    static long unevenness() {
        double worst = 0;
        for (int shift = 0; shift <= 23; shift++) {
            int[] counts = new int[256];
            for (Object each : KEPT) counts[System.identityHashCode(each) >> shift & 255]++;
            double expected = KEPT.length / 256.0;
            double sum = 0;
            for (int count : counts) sum += (count - expected) * (count - expected) / expected;
            worst = Math.max(worst, sum);
        }
        return Math.round(worst);
    }

    /** For a JVM without compressed pointers. */
    static Object addressOfFirst() throws Exception {
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field instance = type.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        long base = type.getField("ARRAY_OBJECT_BASE_OFFSET").getInt(null);
        return type.getMethod("getLong", Object.class, long.class).invoke(instance.get(null), KEPT, base);
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < KEPT.length; i++) KEPT[i] = new int[i % 5];
        replace();
        hash(State.HASHED_BEFORE);
        hash(State.HASHED_AND_LOCKED);
        for (int i = State.WAITED_ON.ordinal() * GROUP; i < (State.WAITED_ON.ordinal() + 1) * GROUP; i += 25) {
            synchronized (KEPT[i]) {
                KEPT[i].wait(1);
            }
        }
        holdUntilRelease(State.LOCKED);
        holdUntilRelease(State.HASHED_AND_LOCKED);
        holdUntilRelease(State.WAITED_ON);
        Commands.serve(command -> command.equals("step") ? step() : command.equals("address") ? addressOfFirst()
                : command.equals("swell") ? Chain.resize(520_000) : unevenness());
    }
}
