/**
 * A linked list of {@code args[0]} nodes. Commands: a new length, {@code gc}, {@code array} for one of 100 MB, {@code huge} for one of 2.4 GB,
 * and {@code same} for 40 million pointers to one object.
 */
public final class Chain {
    static final class Node {
        final Node next = head;
    }

    static Node head;
    static int length;
    static long[] huge;
    static Object[] same;

    static int resize(int wanted) {
        for (; length < wanted; length++) head = new Node();
        for (; length > wanted; length--) head = head.next;
        return length;
    }

    static Object answer(String command) {
        if (command.equals("gc")) System.gc();
        else if (command.equals("same")) java.util.Arrays.fill(same = new Object[40_000_000], new Object());
        else if (command.equals("array")) huge = new long[12_500_000];
        else if (command.equals("huge")) huge = new long[300_000_000];
        else resize(Integer.parseInt(command));
        return length;
    }

    public static void main(String[] args) throws Exception {
        resize(Integer.parseInt(args[0]));
        Commands.serve(Chain::answer);
    }
}
