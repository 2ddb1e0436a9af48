import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Measures the direct engine, as a recording with no options gets it, beside HPROF, and its cost to collections beside a twin JVM that is not recorded. */
final class DirectBench {
    private static final int TURNS = 15;

    private final String heaplapse = System.getProperty("heaplapse");
    private final Figures figures;
    private final List<String> workload;
    private double hprofStall;

    DirectBench(Figures figures, List<String> plainWorkload) {
        this.figures = figures;
        workload = new ArrayList<>(plainWorkload);
        workload.add(workload.size() - 2, "Harness");
        workload.add(1, "-XX:+AlwaysPreTouch");
    }

    private void attach(Workload jvm) throws Exception {
        figures.add("direct: stall of attach, s",
                jvm.stallDuring(heaplapse, "attach", jvm.pid, "--interval", "off", "--file", "direct.lapse", "--overwrite", "on") / 1000);
    }

    private void measureDump(Workload jvm, String which) throws Exception {
        long start = System.nanoTime();
        jvm.ask("stall");
        double reported = Shell.number(Shell.run(heaplapse, "dump", jvm.pid, "--json"), "pause_ms", 1);
        double stall = figures.add("direct: " + which + " stall, s", Math.max(reported, jvm.ask("stall")) / 1000);
        figures.add("direct: until the dump is in the file, s", (System.nanoTime() - start) / 1e9);
        figures.add("RATIO " + which + " stall / jcmd", stall / hprofStall);
    }

    /** By the mean, since the JVM gives its total in whole ms and a young collection takes about two. */
    private void compareInTurns(Workload recorded, Workload twin, String command, int turns) throws Exception {
        double ours = 0;
        double theirs = 0;
        for (int turn = 0; turn < turns; turn++) {
            ours += recorded.ask(command);
            theirs += twin.ask(command);
        }
        figures.add(command + " collection in the twin, ms", theirs / turns);
        figures.add("RATIO " + command + " collection / the twin's", ours / theirs);
    }

    private void measureHprof() throws Exception {
        File dump = new File("heap.hprof").getAbsoluteFile();
        dump.delete();
        try (Workload jvm = new Workload(workload)) {
            String jcmd = System.getProperty("jdk") + "/bin/jcmd";
            hprofStall = figures.add("jcmd GC.heap_dump: stall, s", jvm.stallDuring(jcmd, jvm.pid, "GC.heap_dump", dump.getPath()) / 1000);
        }
        dump.delete();
    }

    private void measureWithGarbage() throws Exception {
        try (Workload jvm = new Workload(workload)) {
            attach(jvm);
            for (String which : new String[] {"first", "later"}) {
                jvm.ask("grow");
                jvm.ask("young");
                figures.add("garbage in the young generation, MiB", jvm.ask("litter"));
                measureDump(jvm, "with garbage, " + which);
            }
        }
    }

    private void measureAfterEffects(Workload jvm, double resident) throws Exception {
        String info = Shell.run(heaplapse, "info", "direct.lapse", "--json");
        double objects = figures.add("objects in the first dump, millions", Shell.number(info, "objects", 1) / 1e6) * 1e6;
        figures.add("direct: bytes in the file for each object", Shell.number(info, "file_bytes", 1) / objects);
        figures.add("direct: native bytes kept for each object", (jvm.residentMebibytes() - resident) * (1 << 20) / objects);
        try (Workload twin = new Workload(workload)) {
            twin.ask("grow");
            compareInTurns(jvm, twin, "young", TURNS);
            compareInTurns(jvm, twin, "full", 3);
        }
    }

    private void measureDumps(boolean withAfterEffects) throws Exception {
        measureHprof();
        try (Workload jvm = new Workload(workload)) {
            double resident = jvm.residentMebibytes();
            attach(jvm);
            measureDump(jvm, "first");
            jvm.ask("grow");
            measureDump(jvm, "later");
            if (withAfterEffects) measureAfterEffects(jvm, resident);
        }
    }

    /** It needs no young generation, so it suits any collector. */
    void measureStalls() throws Exception {
        measureDumps(false);
    }

    void measure() throws Exception {
        measureDumps(true);
        measureWithGarbage();
    }
}
