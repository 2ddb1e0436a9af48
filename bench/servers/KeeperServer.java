import java.io.File;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * A standalone ZooKeeper. The mode {@code znodes} never deletes its jobs, and {@code watches} waits for znodes that never
 * come. In {@code filling} only the counted work writes, so the transaction log and the response cache fill slowly.
 */
final class KeeperServer implements Server {
    private static final int ZNODES_PER_UNIT = 10, WATCHES_PER_UNIT = 25;

    @Override
    public int start(String mode) throws Exception {
        System.setProperty("zookeeper.forceSync", "no");
        ServerCnxnFactory connections = ServerCnxnFactory.createFactory(new InetSocketAddress(LOOPBACK, 0), 60);
        connections.startup(new ZooKeeperServer(new File("data"), new File("data"), 3000));
        return connections.getLocalPort();
    }

    @Override
    public Client connect(int port, String mode, int number) throws Exception {
        ZooKeeper keeper = new ZooKeeper(LOOPBACK + ":" + port, 60_000, event -> {});
        String home = keeper.create("/client-" + number, new byte[100], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        return new Client() {
            private void createSetDelete(String path, int bytes) throws Exception {
                keeper.create(path, new byte[bytes], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
                keeper.getData(path, true, null);
                keeper.setData(path, new byte[bytes], -1);
                keeper.delete(path, -1);
            }

            @Override
            public void churn(int turn) throws Exception {
                keeper.getData(home, false, null);
                keeper.getChildren("/", false);
                if (!mode.equals("filling")) createSetDelete(home + "/lock-" + turn, 200);
            }

            @Override
            public void work(int unit) throws Exception {
                String job = home + "/job-" + unit;
                List<CompletableFuture<Integer>> answers = new ArrayList<>();
                boolean creates = mode.equals("znodes");
                if (!creates && !mode.equals("watches")) {
                    createSetDelete(job, 2000);
                    return;
                }
                for (int i = 0; i < (creates ? ZNODES_PER_UNIT : WATCHES_PER_UNIT); i++) {
                    CompletableFuture<Integer> answer = new CompletableFuture<>();
                    answers.add(answer);
                    if (creates) {
                        keeper.create(job + "-" + i, new byte[500], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT,
                                (code, path, context, name) -> answer.complete(code), null);
                    } else {
                        keeper.exists(job + "-" + i, true, (code, path, context, stat) -> answer.complete(code), null);
                    }
                }
                int expected = (creates ? KeeperException.Code.OK : KeeperException.Code.NONODE).intValue();
                for (CompletableFuture<Integer> answer : answers) Server.require(answer.get() == expected, "ZooKeeper refused " + job);
            }

            @Override
            public void close() throws InterruptedException {
                keeper.close();
            }
        };
    }
}
