import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Measures {@link Callers} with no agent, with call tracing and with JVMTI's method events, in turns. */
final class CallBench {
    private static Workload start(String... flags) throws Exception {
        List<String> command = new ArrayList<>(Arrays.asList(System.getProperty("jdk") + "/bin/java", "-XX:+UseG1GC", "-Xms256m"));
        command.addAll(Arrays.asList(flags));
        command.addAll(Arrays.asList("-cp", "classes", "Callers"));
        return new Workload(command);
    }

    private static double best(Workload jvm, String kind, int turns) throws Exception {
        double least = Double.MAX_VALUE;
        for (int turn = 0; turn < turns; turn++) least = Math.min(least, jvm.ask(kind));
        return least;
    }

    static void measure(Figures figures) throws Exception {
        String agent = new File(System.getProperty("heaplapse")).getParent() + "/libheaplapse-agent.so";
        String tracing = "-agentpath:" + agent + "=file=calls.lapse,overwrite=on,interval=off,max-call-detail=5000000,calls=Callers$*";
        // The compiler's luck differs from one JVM to the next, and the machine's speed from second to second.
        for (int pair = 0; pair < 12; pair++) {
            try (Workload plain = start(); Workload traced = start(tracing)) {
                for (int turn = -25; turn < 50; turn++) {
                    double before = plain.ask("other");
                    double with = traced.ask("other");
                    if (turn >= 0) figures.add("RATIO untraced code, with tracing on / off", with / before);
                }
            }
        }
        try (Workload traced = start(tracing);
                Workload bare = start("-agentpath:" + new File("libbare-calls.so").getAbsolutePath())) {
            double ours = figures.add("a traced call, ns", best(traced, "calls", 60));
            double theirs = figures.add("a call under JVMTI's method events, ns", best(bare, "calls", 60));
            figures.add("RATIO JVMTI's method events / a traced call", theirs / ours);
            figures.add("a traced construction, ns", best(traced, "news", 40));
        }
    }

    private CallBench() {}
}
