import java.io.File;
import java.util.Arrays;
import java.util.List;

/** Measures heaplapse beside HPROF and a bare tagging walk, each in a fresh JVM. bench/run starts it. */
public final class DumpBench {
    private static final double MIB = 1 << 20;

    private final String heaplapse = System.getProperty("heaplapse");
    private final String bareWalk = System.getProperty("bareWalk");
    private final String jcmd = System.getProperty("jdk") + "/bin/jcmd";
    private final Figures figures = new Figures();
    private final List<String> workload;

    private double hprofStall;
    private double gzippedHprof;
    private double firstBareStall;
    private double laterBareStall;

    private DumpBench(String[] workload) {
        this.workload = Arrays.asList(workload);
    }

    private void measureHprof() throws Exception {
        File dump = new File("heap.hprof").getAbsoluteFile();
        dump.delete();
        try (Workload jvm = new Workload(workload)) {
            hprofStall = figures.add("jcmd GC.heap_dump: stall, s",
                    jvm.stallDuring(jcmd, jvm.pid, "GC.heap_dump", dump.getPath()) / 1000);
        }
        figures.add("jcmd GC.heap_dump: size, MiB", dump.length() / MIB);
        gzippedHprof = Double.parseDouble(Shell.run("sh", "-c", "gzip <heap.hprof | wc -c").trim()) / MIB;
        figures.add("jcmd GC.heap_dump: size gzipped, MiB", gzippedHprof);
        dump.delete();
    }

    private void measureBareWalk() throws Exception {
        try (Workload jvm = new Workload(workload)) {
            String[] walk = {jcmd, jvm.pid, "JVMTI.agent_load", bareWalk};
            jvm.ask("young");
            firstBareStall = figures.add("bare walk: first stall, s", jvm.stallDuring(walk) / 1000);
            jvm.ask("grow");
            jvm.ask("young");
            laterBareStall = figures.add("bare walk: later stall, s", jvm.stallDuring(walk) / 1000);
        }
    }

    /** The agent's own figure adds up all the pauses of a dump; the workload sees only the longest. */
    private double dumpStall(Workload jvm) throws Exception {
        jvm.ask("stall");
        double reported = Shell.number(Shell.run(heaplapse, "dump", jvm.pid, "--json"), "pause_ms", 1);
        return Math.max(reported, jvm.ask("stall")) / 1000;
    }

    private void measureHeaplapse() throws Exception {
        try (Workload jvm = new Workload(workload)) {
            figures.add("young collection before, ms", jvm.ask("young"));
            double resident = jvm.residentMebibytes();
            Shell.run(heaplapse, "attach", jvm.pid, "--engine", "tags", "--interval", "off", "--file", "heap.lapse", "--overwrite", "on");
            double first = figures.add("heaplapse: first stall, s", dumpStall(jvm));
            jvm.ask("grow");
            figures.add("young collection while recording, ms", jvm.ask("young"));
            double later = figures.add("heaplapse: later stall, s", dumpStall(jvm));
            figures.add("native memory while recording, MiB", jvm.residentMebibytes() - resident);
            Process stop = new ProcessBuilder(heaplapse, "stop", jvm.pid).start();
            while (stop.isAlive()) jvm.ask("young");
            figures.add("stall during stop, while allocating, s", jvm.ask("stall") / 1000);
            figures.add("native memory after stop, MiB", jvm.residentMebibytes() - resident);
            figures.add("young collection after stop, ms", jvm.ask("young"));
            figures.add("RATIO first stall / bare walk", first / firstBareStall);
            figures.add("RATIO later stall / bare walk", later / laterBareStall);
            figures.add("RATIO later stall / jcmd", later / hprofStall);
        }
    }

    /** In one JVM, so that all three have the same heap: each is the median of three later dumps. */
    private void measureGcspy() throws Exception {
        double[] stalls = new double[3];
        try (Workload jvm = new Workload(workload)) {
            for (int way = 0; way < stalls.length; way++) {
                String attached = Shell.run(heaplapse, "attach", jvm.pid, "--engine", "tags", "--interval", "off", "--file", "gcspy.lapse",
                        "--overwrite", "on", "--gcspy", way == 0 ? "off" : "0", "--json");
                String port = attached.replaceAll("(?s).*127.0.0.1:(\\d+).*", "$1");
                if (way == 2) new ProcessBuilder(heaplapse, "gcspy", "print", port).redirectOutput(new File("gcspy.log")).start();
                dumpStall(jvm);
                double[] later = {dumpStall(jvm), dumpStall(jvm), dumpStall(jvm)};
                Arrays.sort(later);
                stalls[way] = later[1];
                Shell.run(heaplapse, "stop", jvm.pid);
            }
        }
        figures.add("RATIO stall with a GCspy endpoint / without", stalls[1] / stalls[0]);
        figures.add("RATIO stall with a GCspy client / without", stalls[2] / stalls[0]);
    }

    private void measureFile() throws Exception {
        String info = Shell.run(heaplapse, "info", "heap.lapse", "--json");
        figures.add("objects in the first dump, millions", Shell.number(info, "objects", 1) / 1e6);
        double first = figures.add("heaplapse: first dump, MiB", Shell.number(info, "file_bytes", 1) / MIB);
        double later = figures.add("heaplapse: later dump, MiB", Shell.number(info, "file_bytes", 2) / MIB);
        figures.add("RATIO first dump / gzipped HPROF", first / gzippedHprof);
        figures.add("RATIO later dump / gzipped HPROF", later / gzippedHprof);

        String verified = Shell.run("time", "-f", "\"seconds\": %e \"kibibytes\": %M", heaplapse, "verify", "heap.lapse", "--json");
        figures.add("verify (one thread): million events a second",
                Shell.number(verified, "events", 1) / Shell.number(verified, "seconds", 1) / 1e6);
        figures.add("verify: peak memory, MiB", Shell.number(verified, "kibibytes", 1) / 1024);
    }

    public static void main(String[] workload) throws Exception {
        DumpBench bench = new DumpBench(workload);
        String parts = System.getProperty("parts");
        for (int round = 1, rounds = Integer.getInteger("rounds"); round <= rounds; round++) {
            System.err.println("round " + round + " of " + rounds);
            if (parts.contains("dump")) {
                bench.measureHprof();
                bench.measureBareWalk();
                bench.measureHeaplapse();
                bench.measureFile();
            }
            if (parts.contains("direct")) new DirectBench(bench.figures, bench.workload).measure();
            if (parts.contains("stalls")) new DirectBench(bench.figures, bench.workload).measureStalls();
            if (parts.contains("changes")) new ChangeBench(bench.figures, bench.workload).measure();
            if (parts.contains("hazards")) new HazardBench(bench.figures, bench.workload).measure();
            if (parts.contains("gcspy")) bench.measureGcspy();
            AnalysisBench analyses = new AnalysisBench(bench.figures, bench.workload);
            if (parts.matches(".*(analysis|visualvm|viewer).*")) analyses.measureAnalyses(parts.contains("visualvm"));
            if (parts.contains("scale")) analyses.measureScale();
            if (parts.contains("alloc")) analyses.measureSampling();
            if (parts.contains("interop")) new InteropBench(bench.figures, bench.workload).measure();
            if (parts.contains("calls")) CallBench.measure(bench.figures);
            if (parts.contains("gclog")) GcLogBench.measure(bench.figures);
        }
        bench.figures.print();
    }
}
