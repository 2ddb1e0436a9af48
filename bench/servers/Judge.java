import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Holds what {@code heaplapse leaks} says of every range of one recording against the truth. */
final class Judge {
    static final int SHORTEST_RANGE = 4;
    static final int RANGES = (Run.DUMPS - SHORTEST_RANGE + 1) * (Run.DUMPS - SHORTEST_RANGE + 2) / 2;
    private static final double TOLERANCE = 0.15;

    private final Run run;
    private final Path recording;
    private final Truth truth;
    private final Map<String, Integer> verdicts = new TreeMap<>();
    private double worstError;

    private Judge(Run run, Path folder) throws IOException {
        this.run = run;
        recording = run.recording(folder);
        truth = run.leaks() ? Truth.read(run.truth(folder)) : null;
    }

    /** Prints a line for the run and one for each failure, and returns how many ranges are right. */
    static int judge(Run run, Path folder) throws IOException, InterruptedException {
        String title = folder.getFileName() + "/" + run.name;
        if (!Files.exists(run.recording(folder)) || run.leaks() && !Files.exists(run.truth(folder))) {
            System.out.printf("%-34s  0 of %d  the recording or its truth is missing%n", title, RANGES);
            return 0;
        }
        Judge judge = new Judge(run, folder);
        List<String> failures = new ArrayList<>();
        for (int from = 1; from <= Run.DUMPS; from++) {
            for (int to = from + SHORTEST_RANGE - 1; to <= Run.DUMPS; to++) {
                List<String> faults = judge.faults(from, to);
                if (!faults.isEmpty()) failures.add("    FAIL " + title + " " + from + ".." + to + ": " + String.join("; ", faults));
            }
        }
        int right = RANGES - failures.size();
        System.out.printf("%-34s %2d of %d  %-20s %s%n", title, right, RANGES,
                run.leaks() ? "worst error " + percent(judge.worstError) : "", judge.verdicts);
        failures.forEach(System.out::println);
        return right;
    }

    private List<String> faults(int from, int to) throws IOException, InterruptedException {
        Process leaks = new ProcessBuilder(Verdicts.HEAPLAPSE, "leaks", recording.toString(), "--from", Integer.toString(from),
                "--to", Integer.toString(to), "--json").redirectError(ProcessBuilder.Redirect.INHERIT).start();
        String output = new String(leaks.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (leaks.waitFor() != 0) return List.of("leaks ended with status " + leaks.exitValue());
        JsonObject report = JsonParser.parseString(output).getAsJsonObject();
        JsonArray suspects = report.getAsJsonArray("suspects");
        verdicts.merge(report.has("verdict") ? report.get("verdict").getAsString() : suspects.isEmpty() ? "no leak" : "leak", 1, Integer::sum);

        List<String> faults = new ArrayList<>();
        long claim = 0;
        for (JsonElement element : suspects) {
            JsonObject suspect = element.getAsJsonObject();
            claim += growth(suspect);
            if (!run.leaks()) faults.add("suspects " + suspect.get("holder") + " of " + kibibytes(growth(suspect)));
        }
        if (!run.leaks()) return faults;

        long grown = truth.growth(from, to, claim);
        double error = (double) (claim - grown) / grown;
        if (Math.abs(error) > Math.abs(worstError)) worstError = error;
        if (suspects.isEmpty()) return List.of("no suspect for " + kibibytes(grown));
        if (!(Math.abs(error) <= TOLERANCE)) faults.add(kibibytes(claim) + " claimed of " + kibibytes(grown) + " (" + percent(error) + ")");
        JsonObject first = suspects.get(0).getAsJsonObject();
        String named = first.get("holder") + " " + first.get("path");
        if (run.fields.stream().noneMatch(named::contains)) {
            faults.add("the first holder is " + first.get("holder") + ", not " + String.join(" or ", run.fields));
        }
        return faults;
    }

    /** Older releases have no {@code grown_bytes}, but a history over the range. */
    private static long growth(JsonObject suspect) {
        long outside = suspect.has("native_grown_bytes") ? suspect.get("native_grown_bytes").getAsLong() : 0;
        if (suspect.has("grown_bytes")) return suspect.get("grown_bytes").getAsLong() + outside;
        JsonArray history = suspect.getAsJsonArray("history");
        return bytes(history.get(history.size() - 1)) - bytes(history.get(0)) + outside;
    }

    private static long bytes(JsonElement moment) {
        return moment.getAsJsonObject().get("bytes").getAsLong();
    }

    private static String kibibytes(long bytes) {
        return bytes / 1024 + " KiB";
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%+.1f%%", 100 * share);
    }
}
