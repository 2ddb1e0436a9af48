package heaplapse;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** The start of a recording. */
public final class Recording {
    public final long startMillis;
    public final long pid;
    /** The JVM's details and the recording's options. */
    public final Map<String, String> properties;

    Recording(Batch in) {
        startMillis = in.word();
        pid = in.word();
        Map<String, String> all = new LinkedHashMap<>();
        for (int left = in.integer(); left > 0; left--) all.put(in.text(), in.text());
        properties = Collections.unmodifiableMap(all);
    }
}
