import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Makes one run's recording and its truth. The clients run in this JVM, and the server in another. */
final class Recorder {
    private static final int CHURNERS = 2, WARM_UP_STEPS = 3;
    private static final long STEP_NANOS = 1_000_000_000, TRICKLE_MILLIS = 20;
    /** The part of a step's work that may be done during a dump. It bounds how far the histogram lags the dump. */
    private static final double TRICKLE_SHARE = 0.02;
    /** A twin's last histogram may differ by this part of the shortest range's growth. */
    private static final double TWIN_TOLERANCE = 0.05;

    private final Run run;
    private final Path folder, home;
    private final Process host;
    private final BufferedReader answers;
    private final PrintStream commands;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> churners = new ArrayList<>();
    private Server.Client worker;
    private int units;
    private volatile boolean ended;

    private Recorder(Run run, Path folder) throws IOException {
        this.run = run;
        this.folder = folder;
        home = Files.createTempDirectory(Path.of(System.getProperty("scratch")), run.name);
        String options = System.getProperty("options");
        // Without a dead ratio of 0, a full collection leaves garbage that JDK 17's histogram counts as int arrays.
        host = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseG1GC", "-Xmx512m", "-XX:MaxDirectMemorySize=1g", "-XX:MarkSweepDeadRatio=0",
                "-agentpath:" + Path.of(Verdicts.HEAPLAPSE).resolveSibling("libheaplapse-agent.so") + "=file=a.lapse,interval=off"
                        + (options.isEmpty() ? "" : "," + options),
                "-cp", System.getProperty("java.class.path"), "Host", run.server, run.mode)
                .directory(home.toFile()).redirectError(folder.resolve(run.name + ".log").toFile()).start();
        answers = new BufferedReader(new InputStreamReader(host.getInputStream()));
        commands = new PrintStream(host.getOutputStream(), true);
    }

    static void record(Run run, Path folder) throws Exception {
        Files.deleteIfExists(run.recording(folder));
        Files.deleteIfExists(run.truth(folder));
        Recorder recorder = new Recorder(run, folder);
        try {
            recorder.record();
        } finally {
            recorder.ended = true;
            recorder.host.destroyForcibly().waitFor();
            recorder.threads.shutdownNow();
        }
    }

    private String answer() throws IOException {
        String line = answers.readLine();
        Server.require(line != null, "the server has ended; see " + folder.resolve(run.name + ".log"));
        return line;
    }

    private long ask(String command) throws IOException {
        commands.println(command);
        return Long.parseLong(answer());
    }

    private void connect() throws Exception {
        Server.require(answer().equals("ready"), "the server did not start");
        int port = (int) ask("port");
        Server server = Server.named(run.server);
        worker = server.connect(port, run.mode, 0);
        for (int number = 1; number <= CHURNERS; number++) {
            Server.Client client = server.connect(port, run.mode, number);
            churners.add(threads.submit(() -> {
                for (int turn = 0; !ended; turn++) client.churn(turn);
                client.close();
                return null;
            }));
        }
    }

    /** Spreads the work up to a unit over a step's time. A slow server gets longer, and never less work. */
    private void workUpTo(int end) throws Exception {
        long start = System.nanoTime();
        for (int first = units; units < end; ) {
            worker.work(units++);
            LockSupport.parkNanos(start + STEP_NANOS * (units - first) / (end - first) - System.nanoTime());
        }
        TimeUnit.NANOSECONDS.sleep(start + STEP_NANOS - System.nanoTime());
    }

    private void dumpUnderLoad() throws Exception {
        Future<String> dump = threads.submit(() -> Shell.run(Verdicts.HEAPLAPSE, "dump", Long.toString(host.pid())));
        for (int end = units + (int) (run.unitsPerStep * TRICKLE_SHARE); !dump.isDone(); Thread.sleep(TRICKLE_MILLIS)) {
            if (units < end) worker.work(units++);
        }
        dump.get();
    }

    private void record() throws Exception {
        connect();
        int planned = 0;
        for (int step = 0; step < WARM_UP_STEPS; step++) {
            // The first histogram loads classes, which must not look like growth.
            if (step == 1 && run.leaks()) ask("live");
            if (!run.mode.equals("filling")) planned += run.unitsPerStep;
            workUpTo(planned);
        }
        Truth truth = new Truth();
        for (int dump = 0; dump < Run.DUMPS; dump++) {
            if (dump > 0) workUpTo(planned += run.unitsPerStep);
            if (run.leaks()) truth.nativeBefore[dump] = ask("native");
            dumpUnderLoad();
            if (run.leaks()) truth.nativeAfter[dump] = ask("native");
            if (run.takesHistograms()) truth.liveBytes[dump] = ask("live");
        }
        truth.liveBytesFrom = run.name;
        if (run.twin != null) borrow(truth);
        ended = true;
        for (Future<?> churner : churners) churner.get();
        worker.close();
        Shell.run(Verdicts.HEAPLAPSE, "stop", Long.toString(host.pid()));
        if (run.leaks()) truth.write(run.truth(folder));
        Files.move(home.resolve("a.lapse"), run.recording(folder), StandardCopyOption.REPLACE_EXISTING);
    }

    private void borrow(Truth truth) throws IOException {
        truth.ownLastLiveBytes = ask("live");
        truth.liveBytes = Truth.read(run.twin.truth(folder)).liveBytes;
        truth.liveBytesFrom = run.twin.name;
        long gap = Math.abs(truth.ownLastLiveBytes - truth.liveBytes[Run.DUMPS - 1]);
        Server.require(gap <= TWIN_TOLERANCE * truth.growth(1, Judge.SHORTEST_RANGE, 0),
                "the heap ends " + gap + " bytes from its twin's, so the twin's truth does not hold for it");
    }
}
