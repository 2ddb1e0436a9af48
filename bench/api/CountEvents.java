import heaplapse.HeapClass;
import heaplapse.Listener;
import heaplapse.Parser;
import heaplapse.PointerKind;
import heaplapse.Strength;
import java.io.IOException;
import java.nio.file.Paths;

/** Times one reading from a cold start, with a listener that uses every argument. */
public final class CountEvents implements Listener {
    private long events;
    private long sum;

    @Override
    public void newObject(long id, HeapClass type, long size) {
        survivor(id, type, size, false);
    }

    @Override
    public void survivor(long id, HeapClass type, long size, boolean returned) {
        events++;
        sum += id + type.number + size + (returned ? 1 : 0);
    }

    @Override
    public void pointer(long from, long to, PointerKind kind, Strength strength, HeapClass holder, int index) {
        events++;
        sum += from + to + kind.ordinal() + strength.ordinal() + (holder == null ? 0 : holder.number) + index;
    }

    public static void main(String[] args) throws IOException {
        CountEvents counter = new CountEvents();
        long start = System.nanoTime();
        new Parser().addListener(counter).read(Paths.get(args[0]));
        System.out.println("\"events\": " + counter.events + " \"nanoseconds\": " + (System.nanoTime() - start) + " " + counter.sum);
    }
}
