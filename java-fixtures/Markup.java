import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A leak whose class and thread have HTML for names. Each command leaks more, and replaces some other objects. */
public final class Markup {
    static final String NAME = "</script><img src=x onerror=alert(1)>";
    static final List<Object> LEAKED = new ArrayList<>();
    static final Object[] RECENT = new Object[3000];
    static Thread named;

    static int leak(Class<?> type) {
        for (int i = 0; i < 1000; i++) LEAKED.add(OneClassLoader.instantiate(type));
        for (int i = 0; i < RECENT.length; i++) RECENT[i] = new StringBuilder();
        return LEAKED.size();
    }

    public static void main(String[] args) throws Exception {
        // A class file has the length of a name before it. Its slash becomes a dot.
        Class<?> type = OneClassLoader.define(OneClassLoader.PLUGIN.replace("\0\6Plugin", "\0" + (char) NAME.length() + NAME));
        named = Commands.daemon(NAME, () -> {
            for (; ; ) LockSupport.park();
        });
        Commands.serve(command -> leak(type));
    }
}
