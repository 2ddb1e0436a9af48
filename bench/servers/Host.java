import java.lang.management.ManagementFactory;
import javax.management.ObjectName;

/** The recorded JVM: a server, and the commands {@code port}, {@code native} and {@code live}. */
public final class Host {
    /** Totals the JVM's class histogram, which forces a collection. Fillers are gaps in the heap, so they are left out. */
    private static long liveBytes() throws Exception {
        String histogram = (String) ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
                new Object[] {new String[0]}, new String[] {String[].class.getName()});
        return histogram.lines().map(line -> line.trim().split(" +"))
                .filter(row -> row[0].endsWith(":") && !row[3].contains("jdk.internal.vm.Filler"))
                .mapToLong(row -> Long.parseLong(row[2])).sum();
    }

    public static void main(String[] args) {
        try {
            Server server = Server.named(args[0]);
            int port = server.start(args[1]);
            Commands.serve(command -> command.equals("live") ? liveBytes() : command.equals("native") ? server.nativeBytes() : port);
        } catch (Exception | LinkageError failure) {
            failure.printStackTrace();
        } finally {
            // The server's threads must not outlive the harness.
            Runtime.getRuntime().halt(0);
        }
    }

    private Host() {}
}
