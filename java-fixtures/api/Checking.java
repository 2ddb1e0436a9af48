import heaplapse.LeakCheck;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The leak assertion with no test framework. It prints how each check ends. */
public final class Checking {
    static final List<Object> few = new ArrayList<>();
    static final List<Object> known = new ArrayList<>();
    static final StringBuilder text = new StringBuilder();

    static void check(LeakCheck check, LeakCheck.Block<IOException> block) {
        try {
            check.check(block);
            System.out.println("passed");
        } catch (AssertionError | IOException | UncheckedIOException failure) {
            System.out.println(failure);
        }
    }

    /** Little more than the least that is promised: 24 objects, and an array that gains 24 KiB or more. */
    static void checkSmallLeaks() {
        LeakCheck.Block<IOException> leak = () -> {
            few.add(new Object());
            known.add(new int[100]);
            text.append(new char[1024]);
        };
        check(new LeakCheck().warmUps(0).rounds(4).repeats(8).ignore("Checking.known"), leak);
        check(new LeakCheck().rounds(4).ignore("Checking.k*").ignore("Checking.few").ignore("StringBuilder"), leak);
        check(new LeakCheck().rounds(4).minBytes(10 << 20), leak);
    }

    public static void main(String[] args) {
        if (args.length > 0) {
            checkSmallLeaks();
            return;
        }
        Map<String, byte[]> onlyCaptured = new HashMap<>();
        check(new LeakCheck().warmUps(0), () -> {
            throw new IOException("from the block");
        });
        check(new LeakCheck().rounds(4).withValues(), () -> onlyCaptured.put("order-" + onlyCaptured.size(), new byte[2000]));
    }
}
