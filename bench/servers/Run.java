import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A server, its mode, and what the leak finder should say of it. */
final class Run {
    static final int DUMPS = 8;
    static final List<Run> ALL = new ArrayList<>();

    static {
        leak("h2", "inserts", 250, "MVMap.root");
        healthy("h2", "healthy", 400);
        leak("netty", "buffers", 700, "PoolChunkList.head", "PoolArena.q", "PooledByteBufAllocator.directArenas");
        leak("netty", "channels", 700, "NettyServer.subscribers");
        healthy("netty", "healthy", 400);
        leak("zookeeper", "znodes", 300, "NodeHashMapImpl.nodes", "DataTree.nodes");
        leak("zookeeper", "watches", 300, "WatchManager.watchTable", "WatchManager.watch2Paths", "DataTree.dataWatches");
        healthy("zookeeper", "healthy", 100);
        leak("tomcat", "sessions", 1000, "ManagerBase.sessions");
        healthy("tomcat", "healthy", 500);

        // These bounds are reached by the third dump, so every range ends with a step that is level.
        healthy("zookeeper", "filling", 210);
        healthy("tomcat", "filling", 650);
    }

    final String name, server, mode;
    final int unitsPerStep;
    /** The first suspect must name one of these fields. A healthy run has none. */
    final List<String> fields;
    /** For a leak that forces no collection, this is the run that does the same work and takes histograms. */
    final Run twin;

    private Run(String server, String mode, int unitsPerStep, List<String> fields, Run twin) {
        this.name = server + "-" + mode + (twin == null ? "" : "-unforced");
        this.server = server;
        this.mode = mode;
        this.unitsPerStep = unitsPerStep;
        this.fields = fields;
        this.twin = twin;
    }

    private static void leak(String server, String mode, int unitsPerStep, String... fields) {
        Run forced = new Run(server, mode, unitsPerStep, List.of(fields), null);
        ALL.add(forced);
        ALL.add(new Run(server, mode, unitsPerStep, forced.fields, forced));
    }

    private static void healthy(String server, String mode, int unitsPerStep) {
        ALL.add(new Run(server, mode, unitsPerStep, List.of(), null));
    }

    boolean leaks() {
        return !fields.isEmpty();
    }

    boolean takesHistograms() {
        return leaks() && twin == null;
    }

    Path recording(Path folder) {
        return folder.resolve(name + ".lapse");
    }

    Path truth(Path folder) {
        return folder.resolve(name + ".truth.json");
    }
}
