import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Measures a recording with no options of a heap that grows 1% between dumps, beside gzipped HPROF and an earlier release. */
final class ChangeBench {
    private static final int DUMPS = 6;
    private static final double MIB = 1 << 20;

    private final Figures figures;
    private final List<String> workload;

    ChangeBench(Figures figures, List<String> plainWorkload) {
        this.figures = figures;
        workload = new ArrayList<>(plainWorkload);
        workload.add(1, "-XX:+AlwaysPreTouch");
    }

    private double gzippedHprofBytes() throws Exception {
        File dump = new File("heap.hprof").getAbsoluteFile();
        dump.delete();
        try (Workload jvm = new Workload(workload)) {
            Shell.run(System.getProperty("jdk") + "/bin/jcmd", jvm.pid, "GC.heap_dump", dump.getPath());
        }
        double bytes = Double.parseDouble(Shell.run("sh", "-c", "gzip <heap.hprof | wc -c").trim());
        dump.delete();
        return bytes;
    }

    /** Returns what info says of it. */
    private String record(String who, String heaplapse, String engine) throws Exception {
        try (Workload jvm = new Workload(workload)) {
            double resident = jvm.residentMebibytes();
            Shell.run(heaplapse, "attach", jvm.pid, "--engine", engine, "--interval", "off", "--file", who + ".lapse", "--overwrite", "on");
            for (int i = 0; i < DUMPS; i++) {
                long start = System.nanoTime();
                figures.add(who + ": a dump's stall, s", jvm.stallDuring(heaplapse, "dump", jvm.pid) / 1000);
                figures.add(who + ": until it is in the file, s", (System.nanoTime() - start) / 1e9);
                jvm.ask("grow");
            }
            String info = Shell.run(heaplapse, "info", who + ".lapse", "--json");
            double objects = Shell.number(info, "objects", DUMPS);
            figures.add(who + ": native bytes an object between dumps", (jvm.residentMebibytes() - resident) * MIB / objects);
            figures.add(who + ": at the peak of a dump", (jvm.statusMebibytes("VmHWM:") - resident) * MIB / objects);
            Shell.run(heaplapse, "stop", jvm.pid);
            return info;
        }
    }

    /** Returns the best of three speeds. */
    private double verify(String who, String heaplapse, double objects) throws Exception {
        double best = 0;
        for (int i = 0; i < 3; i++) {
            String verified = Shell.run("time", "-f", "\"seconds\": %e \"kibibytes\": %M", heaplapse, "verify", who + ".lapse", "--json");
            best = Math.max(best, Shell.number(verified, "events", 1) / Shell.number(verified, "seconds", 1) / 1e6);
            figures.add(who + ": verify's bytes an object", Shell.number(verified, "kibibytes", 1) * 1024 / objects);
        }
        return figures.add(who + ": verify, million events a second", best);
    }

    void measure() throws Exception {
        double hprof = gzippedHprofBytes();
        String info = record("ours", System.getProperty("heaplapse"), "auto");
        for (int dump = 1; dump <= DUMPS; dump++) {
            String which = dump == 1 ? "the first dump" : "a later dump";
            figures.add(which + ", MiB", Shell.number(info, "file_bytes", dump) / MIB);
            figures.add("RATIO " + which + " / gzipped HPROF, %", 100 * Shell.number(info, "file_bytes", dump) / hprof);
        }
        double objects = Shell.number(info, "objects", DUMPS);
        String earlier = System.getProperty("earlier");
        if (!earlier.isEmpty()) record("earlier", earlier, "direct");
        double speed = verify("ours", System.getProperty("heaplapse"), objects);
        if (!earlier.isEmpty()) figures.add("RATIO verify's speed / the earlier release's", speed / verify("earlier", earlier, objects));
    }
}
