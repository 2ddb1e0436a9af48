import java.lang.ref.WeakReference;
import java.util.concurrent.locks.LockSupport;

/** Loaded many times over. Its interface shifts the number of {@code referent}. */
public final class Plugin extends WeakReference<Object> implements Runnable, java.io.ObjectStreamConstants {
    final Object payloadField = new int[3];

    public Plugin() {
        super(String.class);
    }

    @Override
    public void run() {
        Object local = payloadField;
        Runnable lambda = () -> LockSupport.parkNanos(local, 100_000);
        lambda.run();
    }
}
