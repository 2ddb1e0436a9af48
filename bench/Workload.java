import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;

/**
 * A JVM under measurement. Its program prints {@code ready}, then answers each command with a number:
 * {@code stall}, the longest standstill in ms since it was last asked; {@code young}, the mean ms of a young
 * collection; {@code grow}, after adding 1% more objects.
 */
final class Workload implements AutoCloseable {
    private final Process process;
    private final BufferedReader answers;
    private final PrintStream commands;
    final String pid;

    Workload(List<String> javaCommand) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", "echo $$; exec \"$@\"", "sh");
        builder.command().addAll(javaCommand);
        process = builder.redirectError(new File("workload.log")).start();
        answers = new BufferedReader(new InputStreamReader(process.getInputStream()));
        commands = new PrintStream(process.getOutputStream(), true);
        pid = answers.readLine();
        if (!"ready".equals(answers.readLine())) throw new IOException("the workload did not start; see workload.log");
    }

    String tell(String command) throws IOException {
        commands.println(command);
        String answer = answers.readLine();
        if (answer == null) throw new IOException("the workload has ended; see workload.log");
        return answer;
    }

    double ask(String command) throws IOException {
        return Double.parseDouble(tell(command));
    }

    /** The longest standstill while a command runs. */
    double stallDuring(String... command) throws Exception {
        ask("stall");
        Shell.run(command);
        return ask("stall");
    }

    double residentMebibytes() throws IOException {
        return statusMebibytes("VmRSS:");
    }

    double statusMebibytes(String key) throws IOException {
        for (String line : Files.readAllLines(Paths.get("/proc", pid, "status"))) {
            if (line.startsWith(key)) return Long.parseLong(line.replaceAll("\\D", "")) / 1024.0;
        }
        throw new IOException("the workload has ended");
    }

    @Override
    public void close() {
        process.destroyForcibly();
        while (process.isAlive()) Thread.yield();
    }
}
