import java.util.Random;

/** Random pointers, which compress badly: a dump soon fills a pipe. The command {@code N} rebuilds with N nodes. */
public final class Tangle {
    static final class Node {
        final Object[] others = new Object[8];
    }

    static Node[] nodes;

    static int build(int count) {
        Random random = new Random(1);
        nodes = new Node[count];
        for (int i = 0; i < count; i++) nodes[i] = new Node();
        for (Node node : nodes) {
            for (int i = 0; i < node.others.length; i++) node.others[i] = nodes[random.nextInt(count)];
        }
        return count;
    }

    public static void main(String[] args) throws Exception {
        build(Integer.parseInt(args[0]));
        Commands.serve(command -> build(Integer.parseInt(command)));
    }
}
