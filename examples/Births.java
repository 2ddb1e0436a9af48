import heaplapse.DumpEnd;
import heaplapse.HeapClass;
import heaplapse.Listener;
import heaplapse.Parser;
import java.io.IOException;
import java.nio.file.Paths;

/** Counts the births and the survivors in each dump of a recording. */
public final class Births implements Listener {
    private long born;
    private long survived;

    @Override
    public void newObject(long id, HeapClass type, long size) {
        born++;
    }

    @Override
    public void survivor(long id, HeapClass type, long size, boolean returned) {
        survived++;
    }

    @Override
    public void dumpEnd(DumpEnd dump) {
        System.out.println("dump " + dump.number + ": " + born + " born, " + survived + " survived");
        born = survived = 0;
    }

    public static void main(String[] args) throws IOException {
        new Parser().addListener(new Births()).read(Paths.get(args[0]));
    }
}
