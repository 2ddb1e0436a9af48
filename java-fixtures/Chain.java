/** A linked list of {@code args[0]} nodes. The command {@code N} keeps N; {@code huge} adds a 2.4 GB array. */
public final class Chain {
    static final class Node {
        final Node next = head;
    }

    static Node head;
    static int length;
    static long[] huge;

    static int resize(int wanted) {
        for (; length < wanted; length++) head = new Node();
        for (; length > wanted; length--) head = head.next;
        return length;
    }

    public static void main(String[] args) throws Exception {
        resize(Integer.parseInt(args[0]));
        Commands.serve(command -> command.equals("huge") ? (huge = new long[300_000_000]).length
                                                         : resize(Integer.parseInt(command)));
    }
}
