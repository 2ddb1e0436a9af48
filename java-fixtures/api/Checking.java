import heaplapse.LeakCheck;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/** The leak assertion with no test framework. It prints how each check ends. */
public final class Checking {
    static void check(LeakCheck check, LeakCheck.Block<IOException> block) {
        try {
            check.check(block);
            System.out.println("passed");
        } catch (AssertionError | IOException | UncheckedIOException failure) {
            System.out.println(failure);
        }
    }

    public static void main(String[] args) {
        Map<String, byte[]> onlyCaptured = new HashMap<>();
        check(new LeakCheck().warmUps(0), () -> {
            throw new IOException("from the block");
        });
        check(new LeakCheck().rounds(4).withValues(), () -> onlyCaptured.put("order-" + onlyCaptured.size(), new byte[2000]));
    }
}
