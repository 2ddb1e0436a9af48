import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Defines its own copy of {@link Plugin}. */
final class OneClassLoader extends ClassLoader {
    /** One byte to a character. */
    static final String PLUGIN = readPlugin();

    private static String readPlugin() {
        try (InputStream in = OneClassLoader.class.getResourceAsStream("Plugin.class")) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            for (int next; (next = in.read()) >= 0; ) bytes.write(next);
            return bytes.toString("ISO-8859-1");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Class<?> define(String classFile) {
        byte[] bytes = classFile.getBytes(StandardCharsets.ISO_8859_1);
        return new OneClassLoader().defineClass(null, bytes, 0, bytes.length);
    }

    static Runnable instantiate(Class<?> type) {
        try {
            return (Runnable) type.getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static Runnable newPlugin() {
        return instantiate(define(PLUGIN));
    }
}
