package heaplapse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** The library, the command and the agent that the jar carries. They go to a private folder until the JVM exits. */
final class NativeFiles {
    private static final String NOEXEC_ADVICE = "if that folder is mounted noexec, name another with -Dheaplapse.tmpdir=";

    private static Path folder;
    private static boolean isLoaded;

    private static Path folder() throws IOException {
        if (folder == null) {
            Path parent = Paths.get(System.getProperty("heaplapse.tmpdir", System.getProperty("java.io.tmpdir")));
            if (!Files.isDirectory(parent)) throw new IOException("heaplapse needs a folder to unpack into, and " + parent + " is none");
            folder = Files.createTempDirectory(parent, "heaplapse-").toAbsolutePath();
            folder.toFile().deleteOnExit();
        }
        return folder;
    }

    private static synchronized Path unpack(String name) throws IOException {
        String platform = System.getProperty("os.name") + "-" + System.getProperty("os.arch");
        try (InputStream in = NativeFiles.class.getResourceAsStream("native/" + platform + "/" + name)) {
            if (in == null) throw new IOException("this heaplapse.jar was not built for " + platform + "; scripts/package all builds one for both x86-64 and aarch64 Linux");
            Path file = folder().resolve(name);
            if (Files.exists(file)) return file;
            file.toFile().deleteOnExit();
            Path draft = folder.resolve("draft");
            try {
                Files.copy(in, draft);
                if (!draft.toFile().setExecutable(true) || !Files.isExecutable(draft)) {
                    throw new IOException("cannot run programs in " + folder + "; " + NOEXEC_ADVICE);
                }
                return Files.move(draft, file);
            } finally {
                Files.deleteIfExists(draft);
            }
        }
    }

    static synchronized void loadLibrary() throws IOException {
        if (!isLoaded) System.load(unpack("libheaplapse-jni.so").toString());
        isLoaded = true;
    }

    /** It finds the agent beside it. */
    static Path command() throws IOException {
        unpack("libheaplapse-agent.so");
        return unpack("heaplapse");
    }

    private NativeFiles() {}
}
