import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

final class Shell {
    /** Returns its output and its messages, and throws if it fails. */
    static String run(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new BufferedReader(new InputStreamReader(process.getInputStream())).lines()
                .collect(Collectors.joining("\n"));
        if (process.waitFor() != 0) throw new IOException(String.join(" ", command) + " failed: " + output);
        return output;
    }

    /** The number after the given occurrence, from 1, of a JSON key. */
    static double number(String output, String key, int occurrence) {
        Matcher matcher = Pattern.compile('"' + key + "\": *([0-9.]+)").matcher(output);
        for (int i = 0; i < occurrence; i++) {
            if (!matcher.find()) throw new IllegalStateException("no " + key + " in " + output);
        }
        return Double.parseDouble(matcher.group(1));
    }

    private Shell() {}
}
