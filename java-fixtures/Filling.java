import java.util.Random;

/**
 * Allocates {@code args[1]} times the heap's size, while what it keeps alive grows to {@code args[2]} percent of the heap.
 * With {@code args[0]} "leak" it grows all the way; with "warm-up" for the first fifth; with "cache" likewise, and new
 * entries then push old ones out; and with "steady" it is all there from the start. It ends quietly if memory runs out.
 */
public final class Filling {
    private static final int BLOCK = 1024;
    private static final int SHELF = 256;
    static final Object[] RECENT = new Object[1024];
    static Object[][] kept;

    public static void main(String[] args) throws InterruptedException {
        long heapBlocks = Runtime.getRuntime().maxMemory() / BLOCK;
        long blocks = heapBlocks * Integer.parseInt(args[1]);
        int keptBlocks = (int) (heapBlocks * Integer.parseInt(args[2]) / 100);
        long growingBlocks = args[0].equals("leak") ? blocks : args[0].equals("steady") ? keptBlocks : blocks / 5;
        kept = new Object[keptBlocks / SHELF + 1][SHELF];
        try {
            allocate(blocks, keptBlocks, growingBlocks, args[0].equals("cache"));
        } catch (OutOfMemoryError e) {
            Runtime.getRuntime().halt(0);
        }
    }

    private static void allocate(long blocks, int keptBlocks, long growingBlocks, boolean evicts) throws InterruptedException {
        Random random = new Random(1);
        long stored = 0;
        for (long i = 0; i < blocks; i++) {
            byte[] block = new byte[BLOCK - 16];
            RECENT[(int) (i % RECENT.length)] = block;
            if (stored < i * keptBlocks / growingBlocks && (evicts || stored < keptBlocks)) {
                int place = stored < keptBlocks ? (int) stored : random.nextInt(keptBlocks);
                kept[place / SHELF][place % SHELF] = block;
                stored++;
            }
            if (i % 1024 == 0) Thread.sleep(1);
        }
    }
}
