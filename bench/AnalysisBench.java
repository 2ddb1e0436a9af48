import java.io.File;
import java.util.Arrays;
import java.util.List;

/** Measures first and second questions beside HPROF, VisualVM's library and an earlier heaplapse, and the cost of sampling. */
final class AnalysisBench {
    private static final String VISUALVM = "../visualvm-heap.jar";

    private final String heaplapse = System.getProperty("heaplapse");
    private final String jdk = System.getProperty("jdk");
    private final String earlier = System.getProperty("earlier", "");
    private final Figures figures;
    private final List<String> workload;

    AnalysisBench(Figures figures, List<String> workload) {
        this.figures = figures;
        this.workload = workload;
    }

    /** Its seconds; its peak memory for each object is noted. */
    private double time(String name, double objects, String... command) throws Exception {
        String[] timed = new String[command.length + 3];
        System.arraycopy(new String[] {"time", "-f", "\"seconds\": %e \"kibibytes\": %M"}, 0, timed, 0, 3);
        System.arraycopy(command, 0, timed, 3, command.length);
        long start = System.nanoTime();
        String output = Shell.run(timed);
        double seconds = (System.nanoTime() - start) / 1e9;
        figures.add(name + ": peak bytes for each object", Shell.number(output, "kibibytes", 1) * 1024 / objects);
        return figures.add(name + ": s", seconds);
    }

    /** With an empty cache, and no earlier writes on their way to the disk. */
    private double timeCold(String name, double objects, String... command) throws Exception {
        Shell.run(heaplapse, "cache", "clear");
        Shell.run("sync");
        return time(name, objects, command);
    }

    private void measureRecording(double objects, double stall) throws Exception {
        double dominators = timeCold("first dominators", objects, heaplapse, "dominators", "six.lapse");
        time("second dominators", objects, heaplapse, "dominators", "six.lapse");
        for (String question : new String[] {"path", "object"}) {
            time("first " + question + ", after that", objects, heaplapse, question, "six.lapse", "" + (long) (objects / 2));
            time(question + " of another id", objects, heaplapse, question, "six.lapse", "" + (long) (objects / 3));
        }
        double leaks = timeCold("first leaks", objects, heaplapse, "leaks", "six.lapse");
        time("second leaks", objects, heaplapse, "leaks", "six.lapse");
        figures.add("RATIO first dominators / jcmd's stall", dominators / stall);
        figures.add("RATIO first leaks / first dominators", leaks / dominators);
    }

    void measureAnalyses(boolean withVisualVm) throws Exception {
        String hprof = new File("heap.hprof").getAbsolutePath();
        Shell.run("rm", "-rf", hprof, hprof + ".hwcache");
        double stall;
        try (Workload jvm = new Workload(workload)) {
            stall = figures.add("jcmd GC.heap_dump: stall, s", jvm.stallDuring(jdk + "/bin/jcmd", jvm.pid, "GC.heap_dump", hprof) / 1000);
            Shell.run(heaplapse, "attach", jvm.pid, "--interval", "off", "--file", "six.lapse", "--overwrite", "on");
            for (int dump = 1; dump <= 6; dump++) {
                Shell.run(heaplapse, "dump", jvm.pid);
                jvm.ask("grow");
            }
        }
        String info = Shell.run(heaplapse, "info", "six.lapse", "--json");
        measureRecording(Shell.number(info, "objects", 6), stall);
        double objects = Shell.number(info, "objects", 1);
        double imported = timeCold("first dominators of HPROF", objects, heaplapse, "dominators", hprof);
        double again = time("second dominators of HPROF", objects, heaplapse, "dominators", hprof);
        double suspects = timeCold("first suspects of HPROF", objects, heaplapse, "suspects", hprof);
        figures.add("RATIO first suspects / first dominators of HPROF", suspects / imported);
if (!earlier.isEmpty()) {
            double theirs = timeCold("earlier heaplapse, dominators of HPROF", objects, earlier, "dominators", hprof);
            figures.add("RATIO earlier heaplapse / first dominators of HPROF", theirs / imported);
            figures.add("RATIO earlier heaplapse / second dominators of HPROF", theirs / again);
        }
        time("import", objects, heaplapse, "import", hprof, "-o", "imported.lapse", "--overwrite");
        if (withVisualVm) {
            double theirs = time("VisualVM's library", objects, jdk + "/bin/java", "-cp", VISUALVM,
                    System.getProperty("peers") + "/VisualVmRetained.java", hprof, "java.util.HashMap");
            figures.add("RATIO VisualVM's library / first dominators of HPROF", theirs / imported);
        }
        Shell.run("rm", "-rf", hprof, hprof + ".hwcache");
    }

    void measureScale() throws Exception {
        for (String heap : new String[] {"map 10000000", "map 100000000", "list 1000000", "list 10000000"}) {
            Shell.run("sh", "-c", "./synthetic-heap " + heap + " >synthetic.lapse");
            double objects = Double.parseDouble(heap.split(" ")[1]);
            timeCold("dominators, " + heap, objects, heaplapse, "dominators", "synthetic.lapse", "--dump", "1");
            double columns = Shell.number(Shell.run(heaplapse, "cache", "list", "--json"), "bytes", 1);
            figures.add("dominators, " + heap + ": bytes of columns for each object", columns / objects);
            timeCold("leaks, " + heap, objects, heaplapse, "leaks", "synthetic.lapse");
            timeCold("dominators with --memory a quarter of that, " + heap, objects, heaplapse, "dominators", "synthetic.lapse",
                    "--dump", "1", "--memory", "" + (long) (columns / 4));
        }
    }

    /** Recordings with and without sampling take turns in one JVM, after ten turns to warm up. */
    private void measureSampling(String name, List<String> command, double knownGigabytes, int turns) throws Exception {
        try (Workload jvm = new Workload(command)) {
            double[] best = {Double.MAX_VALUE, Double.MAX_VALUE};
            for (int turn = -10; turn < turns; turn++) {
                double[] seconds = new double[2];
                double answer = 0;
                for (int way : turn % 2 == 0 ? new int[] {0, 1} : new int[] {1, 0}) {
                    Shell.run(heaplapse, "attach", jvm.pid, "--interval", "off", "--file", "alloc.lapse", "--overwrite", "on",
                            "--alloc", way == 0 ? "off" : "512k");
                    long start = System.nanoTime();
                    answer = jvm.ask("young");
                    seconds[way] = (System.nanoTime() - start) / 1e9;
                    Shell.run(heaplapse, "stop", jvm.pid);
                }
                if (turn < 0) continue;
                for (int way = 0; way < 2; way++) best[way] = Math.min(best[way], seconds[way]);
                figures.add(name + ": GB a second", (knownGigabytes > 0 ? knownGigabytes : answer) / seconds[0]);
                figures.add("RATIO " + name + ": time with alloc=512k / without", seconds[1] / seconds[0]);
            }
            figures.add("RATIO " + name + ": the same, of the best times", best[1] / best[0]);
        }
    }

    void measureSampling() throws Exception {
        measureSampling("small objects", Arrays.asList(jdk + "/bin/java", "-XX:+UseG1GC", "-Xms512m", "-cp", "classes", "Requests"), 0, 300);
        measureSampling("only 1 KB arrays", workload, 5, 30);
    }
}
