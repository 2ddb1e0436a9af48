import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Measures a recording with no options, beside HPROF, on programs that are hard on it. A stall is the longest standstill. */
final class HazardBench {
    private static final int DUMPS = 5;

    private final String heaplapse = System.getProperty("heaplapse");
    private final Figures figures;
    private final List<String> workload;

    HazardBench(Figures figures, List<String> workload) {
        this.figures = figures;
        this.workload = workload;
    }

    private Workload start(String kind) throws Exception {
        return new Workload(Arrays.asList(workload.get(0), "-XX:+UseG1GC", "-Xms3g", "-Xmx3g", "-Xmn1g", "-cp", "workload",
                System.getProperty("hazards"), kind));
    }

    private double attach(Workload jvm) throws Exception {
        return jvm.stallDuring(heaplapse, "attach", jvm.pid, "--interval", "off", "--file", "hazard.lapse", "--overwrite", "on");
    }

    private void measureStalls(String kind) throws Exception {
        File dump = new File("heap.hprof").getAbsoluteFile();
        dump.delete();
        double hprof = 0;
        try (Workload jvm = start(kind)) {
            for (int i = 0; i < DUMPS; i++) {
                jvm.tell("round");
                double stall = jvm.stallDuring(System.getProperty("jdk") + "/bin/jcmd", jvm.pid, "GC.heap_dump", dump.getPath());
                dump.delete();
                figures.add(kind + ": jcmd's stall, s", stall / 1000);
                hprof = Math.max(hprof, stall);
            }
        }
        try (Workload jvm = start(kind)) {
            double longest = attach(jvm);
            figures.add(kind + ": attach's stall, s", longest / 1000);
            for (int i = 0; i < DUMPS; i++) {
                jvm.tell("round");
                double stall = jvm.stallDuring(heaplapse, "dump", jvm.pid);
                figures.add(kind + ": a dump's stall, s", stall / 1000);
                longest = Math.max(longest, stall);
            }
            figures.add("RATIO " + kind + ": longest stall / jcmd's longest", longest / hprof);
        }
    }

    private void measureSpread() throws Exception {
        try (Workload jvm = start("spaced-keys")) {
            figures.add("spaced-keys: buckets filled by the JVM's hashes, %", jvm.ask("round"));
        }
        try (Workload jvm = start("spaced-keys")) {
            attach(jvm);
            Shell.run(heaplapse, "dump", jvm.pid);
            figures.add("spaced-keys: buckets filled by ours, %", jvm.ask("round"));
        }
    }

    /** With less and less room under ulimit -v, a dump is taken or refused, and the JVM must outlive a full collection. */
    private void measureLimit(int spareMebibytes) throws Exception {
        List<String> command = new ArrayList<>(workload);
        command.set(command.size() - 1, "20000000");
        command.addAll(command.size() - 2, Arrays.asList("-Xms3g", "-Xmx3g", "Harness"));
        try (Workload jvm = new Workload(command)) {
            jvm.ask("full");
            long limit = (long) (jvm.statusMebibytes("VmSize:") + spareMebibytes) << 20;
            Shell.run("prlimit", "--pid", jvm.pid, "--as=" + limit);
            attach(jvm);
            String name = "ulimit -v with " + spareMebibytes + " MiB to spare: ";
            figures.add(name + "dumps taken", new ProcessBuilder(heaplapse, "dump", jvm.pid).start().waitFor() == 0 ? 1 : 0);
            new ProcessBuilder(heaplapse, "stop", jvm.pid).start().waitFor();
            jvm.ask("grow");
            figures.add(name + "a full collection after stop, s", jvm.ask("full") / 1000);
        }
    }

    void measure() throws Exception {
        measureStalls("deep-stacks");
        measureStalls("hashed-churn");
        boolean hasVirtualThreads = Arrays.stream(Thread.class.getMethods()).anyMatch(each -> each.getName().equals("isVirtual"));
        if (hasVirtualThreads) measureStalls("virtual-threads");
        measureSpread();
        for (int spare : new int[] {1400, 1000, 600, 300}) measureLimit(spare);
    }
}
