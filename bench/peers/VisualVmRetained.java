import java.io.File;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;

/** Prints what VisualVM's library says an object of class {@code args[1]} retains in the HPROF file {@code args[0]}. */
public final class VisualVmRetained {
    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        Instance first = heap.getJavaClassByName(args[1]).getInstancesIterator().next();
        System.out.println(first.getRetainedSize());
    }
}
