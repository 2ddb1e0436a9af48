import java.io.BufferedReader;
import java.io.InputStreamReader;

/** Prints {@code ready}, then answers each line of standard input with one line. */
final class Commands {
    interface Handler {
        Object answer(String command) throws Exception;
    }

    static void serve(Handler handler) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        System.out.println("ready");
        for (String line; (line = in.readLine()) != null; ) {
            if (line.equals("exit")) System.exit(7);
            System.out.println(line.equals("ping") ? "pong" : handler.answer(line));
        }
    }

    static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private Commands() {}
}
