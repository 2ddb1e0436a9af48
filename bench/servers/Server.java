import java.io.IOException;

/** One of Debian's servers and its client. They run in separate JVMs, and both know the run's mode. */
interface Server {
    String LOOPBACK = "127.0.0.1";

    /** A connection, which one thread uses. */
    interface Client {
        /** Sends requests that leave nothing behind. They go on all the time, as fast as the server answers. */
        void churn(int turn) throws Exception;

        /** Does a unit of the work that the mode is about. Units are counted, so that two runs grow alike. */
        void work(int unit) throws Exception;

        void close() throws Exception;
    }

    /** Starts serving from the current folder, and returns the port. */
    int start(String mode) throws Exception;

    /** Clients are numbered from 0, and connect in that order. */
    Client connect(int port, String mode, int number) throws Exception;

    /** The server's own figure for what it holds outside the heap. */
    default long nativeBytes() {
        return 0;
    }

    static Server named(String name) {
        switch (name) {
            case "h2": return new H2Server();
            case "netty": return new NettyServer();
            case "zookeeper": return new KeeperServer();
            case "tomcat": return new TomcatServer();
            default: throw new IllegalArgumentException("no server is called " + name);
        }
    }

    static void require(boolean holds, String complaint) throws IOException {
        if (!holds) throw new IOException(complaint);
    }
}
