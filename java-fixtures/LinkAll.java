import java.io.File;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Links, and so verifies, each class of java.base and of the jar {@code args[0]}. Prints their number, and each that fails. */
public final class LinkAll {
    static Path inside(String jar) throws Exception {
        return FileSystems.newFileSystem(Paths.get(jar), (ClassLoader) null).getPath("/");
    }

    public static void main(String[] args) throws Exception {
        File runtime = new File(System.getProperty("java.home"), "lib/rt.jar");
        Path base = runtime.exists() ? inside(runtime.getPath()) : FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
        List<String> names = new ArrayList<>();
        for (Path root : new Path[] {base, inside(args[0])}) {
            try (Stream<Path> files = Files.walk(root)) {
                files.map(file -> root.relativize(file).toString()).filter(name -> name.endsWith(".class") && !name.contains("-"))
                        .forEach(name -> names.add(name.substring(0, name.length() - ".class".length()).replace('/', '.')));
            }
        }
        int linked = 0;
        for (String name : names) {
            try {
                Class.forName(name, false, ClassLoader.getSystemClassLoader()).getDeclaredConstructors();
                linked++;
            } catch (VerifyError | ClassFormatError e) {
                System.out.println("FAILED " + name + ": " + e);
            } catch (NoClassDefFoundError | ClassNotFoundException optional) {
                continue;
            }
        }
        System.out.println(linked);
    }
}
