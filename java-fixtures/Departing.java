import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Threads that wait from the start. At any command it collects, and then lets them end. */
public final class Departing {
    public static void main(String[] args) throws Exception {
        Semaphore door = new Semaphore(0);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 8; i++) threads.add(Commands.daemon("waiting-" + i, door::acquireUninterruptibly));
        Commands.serve(command -> {
            System.gc();
            door.release(threads.size());
            for (Thread each : threads) each.join();
            Thread.sleep(200);
            return "gone";
        });
    }
}
