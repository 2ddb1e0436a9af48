import java.io.File;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;

/** Measures {@code gclog} on 1 GB of a real JVM's {@code gc*} log, beside {@code grep}. Each copy counts as a restart. */
final class GcLogBench {
    private static final long BYTES = 1_000_000_000;
    private static final String LOG = "long-gc.log";

    private static void writeLog(String collector) throws Exception {
        File once = new File("gc.log");
        once.delete();
        Shell.run(System.getProperty("jdk") + "/bin/java", "-XX:+Use" + collector + "GC", "-Xmx96m",
                "-Xlog:gc*:gc.log:time,uptime,level,tags:filecount=0", "../../java-fixtures/Collecting.java", "4000", "0", "5");
        byte[] bytes = Files.readAllBytes(once.toPath());
        try (OutputStream out = new FileOutputStream(LOG)) {
            for (long written = 0; written < BYTES; written += bytes.length) out.write(bytes);
        }
    }

    private static String timed(String command) throws Exception {
        return Shell.run("time", "-f", "\"seconds\": %e \"kibibytes\": %M", "sh", "-c", command);
    }

    static void measure(Figures figures) throws Exception {
        for (String collector : new String[] {"G1", "Shenandoah", "Z"}) {
            writeLog(collector);
            double peer = Shell.number(timed("grep -cE 'Pause .*[0-9]ms$' " + LOG), "seconds", 1);
            String output = timed("'" + System.getProperty("heaplapse") + "' gclog --json " + LOG);
            double seconds = Shell.number(output, "seconds", 1);
            figures.add("gclog, " + collector + ": MB a second", new File(LOG).length() / 1e6 / seconds);
            figures.add("gclog, " + collector + ": peak memory, MiB", Shell.number(output, "kibibytes", 1) / 1024);
            figures.add("RATIO gclog / grep counting its pauses, " + collector, seconds / peer);
        }
        new File(LOG).delete();
    }

    private GcLogBench() {}
}
