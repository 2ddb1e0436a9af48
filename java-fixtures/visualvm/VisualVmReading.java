import java.io.File;
import java.util.Arrays;
import java.util.Iterator;
import org.graalvm.visualvm.lib.jfluid.heap.FieldValue;
import org.graalvm.visualvm.lib.jfluid.heap.GCRoot;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;
import org.graalvm.visualvm.lib.jfluid.heap.JavaClass;
import org.graalvm.visualvm.lib.jfluid.heap.PrimitiveArrayInstance;
import org.graalvm.visualvm.lib.jfluid.heap.ThreadObjectGCRoot;

/** Prints what VisualVM's library finds of the fixture {@code Values} in each HPROF file named. */
public final class VisualVmReading {
    static String textOf(Object string) {
        StringBuilder text = new StringBuilder();
        for (Object each : ((PrimitiveArrayInstance) ((Instance) string).getValueOfField("value")).getValues()) {
            String element = (String) each;
            text.append(element.length() == 1 ? element.charAt(0) : (char) (Integer.parseInt(element) & 0xff));
        }
        return text.toString();
    }

    static void read(Heap heap) {
        long objects = heap.getAllClasses().size();
        for (Iterator<Instance> each = heap.getAllInstancesIterator(); each.hasNext(); each.next()) objects++;
        System.out.println("objects " + objects);
        JavaClass type = heap.getJavaClassByName("Values$Sample");
        Instance sample = type.getInstancesIterator().next();
        System.out.println("sample " + sample.getInstanceId() + " retains " + sample.getRetainedSize());
        for (FieldValue field : sample.getFieldValues()) System.out.println(field.getField().getName() + " " + field.getValue());
        System.out.println("shared " + type.getValueOfStaticField("shared"));
        System.out.println("numbers are " + ((PrimitiveArrayInstance) sample.getValueOfField("numbers")).getValues());
        System.out.println("latin is " + textOf(sample.getValueOfField("latin")).replace("\u00e9", "e-acute"));
        System.out.println("weak holds " + (((Instance) sample.getValueOfField("weak")).getValueOfField("referent").equals(sample.getValueOfField("numbers"))));
        System.out.println("sessions " + heap.getJavaClassByName("Values$Session").getInstancesCount());
        for (GCRoot root : heap.getGCRoots()) {
            if (!(root instanceof ThreadObjectGCRoot)) continue;
            System.out.println("thread " + textOf(root.getInstance().getValueOfField("name")) + " "
                    + Arrays.toString(((ThreadObjectGCRoot) root).getStackTrace()));
        }
        System.out.println("summary " + heap.getSummary().getTotalLiveInstances() + " " + heap.getSystemProperties().getProperty("file.separator"));
    }

    public static void main(String[] args) throws Exception {
        for (String file : args) read(HeapFactory.createHeap(new File(file)));
    }
}
