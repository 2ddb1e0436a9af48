import java.util.ArrayList;

/** Classes that tracing could harm. Compiled with the names of parameters. */
public final class Hazards {
    static volatile long spins;

    static final class Form {
        static void set(String userName, int age) {}
    }

    static final class Spinner extends Thread {
        @Override
        public void run() {
            for (;;) spins++;
        }
    }

    static final class Refused extends ArrayList<Object> {
        private static final long serialVersionUID = 1;

        Refused() {
            super(-1);
        }
    }

    static Object obey(String command) throws Exception {
        if (command.equals("names")) {
            Form.set("", 0);
            return java.util.Arrays.toString(Form.class.getDeclaredMethod("set", String.class, int.class).getParameters());
        } else if (command.equals("boxed")) {
            OneClassLoader.instantiate(new Calling.Plain("java.(lang|io|util).*").loadClass("Plugin")).run();
        } else if (command.equals("spin")) {
            Thread spinner = new Spinner();
            spinner.setDaemon(true);
            spinner.start();
            while (spins == 0) Thread.yield();
        } else {
            Calling.inThreads(20, false, () -> Calling.Plain.attempt(Refused::new));
        }
        return "done";
    }

    public static void main(String[] args) throws Exception {
        Commands.serve(Hazards::obey);
    }
}
