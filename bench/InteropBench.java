import java.io.File;
import java.util.List;

/** Measures what values cost, the exports, and the Java API beside the C library. */
final class InteropBench {
    private static final double MIB = 1 << 20;

    private final String heaplapse = System.getProperty("heaplapse");
    private final Figures figures;
    private final List<String> workload;

    InteropBench(Figures figures, List<String> workload) {
        this.figures = figures;
        this.workload = workload;
    }

    /** The stall and the size of a second dump, in a fresh JVM. */
    private double[] record(String engine, String values) throws Exception {
        String file = engine + "-" + values + ".lapse";
        try (Workload jvm = new Workload(workload)) {
            Shell.run(heaplapse, "attach", jvm.pid, "--interval", "off", "--file", file, "--overwrite", "on", "--engine", engine, "--values", values);
            Shell.run(heaplapse, "dump", jvm.pid);
            Shell.run(heaplapse, "dump", jvm.pid);
            Shell.run(heaplapse, "stop", jvm.pid);
        }
        String info = Shell.run(heaplapse, "info", file, "--json");
        String name = engine + ", values " + values;
        return new double[] {figures.add(name + ": stall, s", Shell.number(info, "pause_ms", 2) / 1000),
            figures.add(name + ": dump, MiB", Shell.number(info, "file_bytes", 2) / MIB)};
    }

    private double seconds(String name, String... command) throws Exception {
        long start = System.nanoTime();
        Shell.run(command);
        return figures.add(name + ": s", (System.nanoTime() - start) / 1e9);
    }

    private void measureJava() throws Exception {
        String counted = Shell.run(System.getProperty("jdk") + "/bin/java", "-cp", "../heaplapse.jar",
                System.getProperty("peers") + "/../api/CountEvents.java", "tags-off.lapse");
        double java = Shell.number(counted, "nanoseconds", 1) / 1e9;
        figures.add("Java listener: million events a second", Shell.number(counted, "events", 1) / java / 1e6);
        figures.add("RATIO Java listener / verify", java / seconds("verify", heaplapse, "verify", "tags-off.lapse"));
    }

    void measure() throws Exception {
        for (String engine : new String[] {"tags", "direct"}) {
            double[] without = record(engine, "off");
            double[] with = record(engine, "on");
            figures.add("RATIO " + engine + ": stall with values / without", with[0] / without[0]);
            figures.add("RATIO " + engine + ": dump with values / without", with[1] / without[1]);
        }
        measureJava();
        seconds("waste", heaplapse, "waste", "tags-on.lapse");
        for (String format : new String[] {"hprof", "csv", "sqlite"}) {
            String out = new File("exported").getAbsolutePath();
            seconds("export as " + format, heaplapse, "export", "tags-on.lapse", "--format", format, "-o", out);
            Shell.run("rm", "-r", out);
        }
    }
}
