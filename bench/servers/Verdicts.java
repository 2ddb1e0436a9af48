import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Records real servers under load, and judges what {@code heaplapse leaks} says of them. {@code bench/verdicts} starts it. */
public final class Verdicts {
    static final String HEAPLAPSE = System.getProperty("heaplapse");

    private static boolean record(List<Run> runs, Path folder) throws Exception {
        Files.createDirectories(folder);
        boolean whole = true;
        for (Run run : Run.ALL) {
            if (runs.stream().noneMatch(chosen -> chosen == run || chosen.twin == run)) continue;
            long start = System.nanoTime();
            try {
                Recorder.record(run, folder);
                System.err.printf("Recorded %s in %.0f s%n", run.name, (System.nanoTime() - start) / 1e9);
            } catch (Exception failure) {
                System.err.println("Could not record " + run.name + ": " + failure);
                whole = false;
            }
        }
        return whole;
    }

    private static boolean judge(List<Run> runs, List<Path> folders) throws Exception {
        int right = 0, all = runs.size() * folders.size() * Judge.RANGES;
        for (Path folder : folders) {
            for (Run run : runs) right += Judge.judge(run, folder);
        }
        System.out.println(right + " of " + all + " ranges are right");
        return right == all;
    }

    /** The recordings of each JDK have a folder, and either one of those or their parent may be named. */
    private static List<Path> recordedFolders(Path top) throws Exception {
        if (!Files.isDirectory(top)) return List.of();
        try (Stream<Path> files = Files.walk(top, 2)) {
            return files.filter(file -> file.toString().endsWith(".lapse")).map(Path::getParent).distinct().sorted()
                    .collect(Collectors.toList());
        }
    }

    private static void exit(int status, String message) {
        System.err.println(message);
        System.exit(status);
    }

    public static void main(String[] args) throws Exception {
        String only = System.getProperty("only"), steps = System.getProperty("do");
        List<Run> runs = Run.ALL.stream().filter(run -> run.name.contains(only)).collect(Collectors.toList());
        if (runs.isEmpty()) exit(2, "The runs are: " + Run.ALL.stream().map(run -> run.name).collect(Collectors.joining(", ")));
        Path top = Path.of(System.getProperty("folder"));
        boolean records = steps.contains("record");
        List<Path> folders = records ? List.of(top.resolve("jdk" + Runtime.version().feature())) : recordedFolders(top);
        if (folders.isEmpty()) exit(1, "There are no recordings in " + top);
        boolean recorded = !records || record(runs, folders.get(0));
        boolean right = !steps.contains("judge") || judge(runs, folders);
        System.exit(recorded && right ? 0 : 1);
    }

    private Verdicts() {}
}
