import heaplapse.CallSide;
import heaplapse.Counts;
import heaplapse.Dump;
import heaplapse.DumpEnd;
import heaplapse.Frame;
import heaplapse.HeapClass;
import heaplapse.Listener;
import heaplapse.Parser;
import heaplapse.PointerKind;
import heaplapse.Recording;
import heaplapse.Resources;
import heaplapse.Root;
import heaplapse.Strength;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Locale;

/** Writes the events of each file beside it, as {@code heaplapse cat} does, with more on lines that begin with #. */
public final class Reading implements Listener {
    private final PrintStream out;

    Reading(PrintStream out) {
        this.out = out;
    }

    private void line(Object... words) {
        for (int i = 0; i < words.length; i++) {
            String word = words[i] instanceof Enum ? words[i].toString().toLowerCase(Locale.ROOT) : String.valueOf(words[i]);
            out.print((i > 0 ? " " : "") + word.replace(" ", "\\x20"));
        }
        out.println();
    }

    private static Object id(CallSide side) {
        return side.id == CallSide.FOLDED ? "*" : (Object) side.id;
    }

    @Override public void recording(Recording start) { line("recording", start.pid); }
    @Override public void classDefined(HeapClass type) { line("class", type.id, type); }
    @Override public void dumpBegin(Dump dump) { line("dump", dump.number); }
    @Override public void newObject(long id, HeapClass type, long size) { line("new_obj", id, type); }
    @Override public void survivor(long id, HeapClass type, long size, boolean returned) { line("surv_obj", id); }
    @Override public void root(Root root) { line("root", root.id, root.kind); }
    @Override public void thread(long id, String name) { line("thread", id, name); }
    @Override public void address(long id, long address) { line("address", id, address); }
    @Override public void nativeBuffer(long id, long bytes, boolean isMapped) { line("native_buffer", id, bytes, isMapped ? "mapped" : "direct"); }
    @Override public void destruction(long id, String type) { line("destruction", id, type); }
    @Override public void dumpEnd(DumpEnd end) { line("end", end.number); }
    @Override public void dumpAbandoned(int number, long time, long pause, String reason) { line("abandoned", number); }
    @Override public void gcBegin(long time) { line("gc_start", time); }
    @Override public void gcEnd(long time) { line("gc_end", time); }
    @Override public void recordingEnd(long time, String reason) { line("closed"); }
    @Override public void unreached(HeapClass type, long objects, long bytes) { line("unreached", type == null ? "?" : type, objects, bytes); }

    @Override
    public void pointer(long from, long to, PointerKind kind, Strength strength, HeapClass holder, int index) {
        line("ptr", from, to);
        if (kind == PointerKind.FIELD && holder != null && holder.field(index) != null) line("#", holder, holder.field(index).name, strength);
    }

    @Override
    public void allocation(long id, Frame site) {
        line("#", site.className, site.method, site.file, site.caller == null ? "-" : site.caller.method);
    }

    @Override
    public void value(long id, HeapClass holder, int index, Object value) {
        if (holder.name.equals("Values$Sample")) line("#", holder.field(index).name, value.getClass().getSimpleName(), value);
    }

    @Override
    public void array(long id, int length, Object firstElements) {
        line("array", id, length);
        if (firstElements instanceof int[] && length == 3) line("#", Arrays.toString((int[]) firstElements).replace(" ", ""));
    }

    @Override
    public void resources(Resources figures) {
        line("resources");
        line("#", "resources", figures.heapMax, figures.threads, figures.untouchedBytes);
    }

    @Override
    public void classTotal(HeapClass type, Counts counts) {
        line("#", type, counts.objects, counts.born);
    }

    @Override
    public void call(CallSide from, CallSide to, long count, boolean constructs) {
        Object[] caller = from == null ? new Object[] {"-", 0, "-", "-"} : new Object[] {from.className, id(from), from.methodClassName, from.method};
        line(constructs ? "construction" : "call", caller[0], caller[1], caller[2], caller[3], to.className, id(to), to.methodClassName, to.method, count);
    }

    @Override
    public void activeCall(long thread, String name, int depth, CallSide frame) {
        line("active", thread, depth, frame.className, id(frame), frame.methodClassName, frame.method);
    }

    private static void endEarly(Path file) throws IOException {
        Parser parser = new Parser().selectLast();
        int[] heard = {0, 0};
        parser.addListener(new Listener() {
            @Override public void dumpBegin(Dump dump) { heard[0] = dump.number; }
            @Override public void pointer(long from, long to, PointerKind kind, Strength strength, HeapClass holder, int index) {
                if (++heard[1] == 3) parser.stop();
            }
        });
        System.out.println(parser.read(file) + " in dump " + heard[0] + " after " + heard[1]);
        try {
            new Parser().addListener(new Listener() {
                @Override public void root(Root root) { throw new IllegalStateException("from the listener"); }
            }).read(file);
        } catch (IllegalStateException passedOn) {
            System.out.println(passedOn.getMessage());
        }
    }

    /** The file is of a JVM that is being recorded, so the wait would never end by itself. */
    private static void followUntilInterrupted(Path file) throws IOException {
        Thread follower = Thread.currentThread();
        Parser parser = new Parser().addListener(new Listener() {
            @Override public void dumpEnd(DumpEnd end) {
                new java.util.Timer(true).schedule(new java.util.TimerTask() {
                    @Override public void run() { follower.interrupt(); }
                }, 200);
            }
        });
        try {
            System.out.println(parser.follow(file));
        } catch (java.io.InterruptedIOException expected) {
            System.out.println("interrupted " + follower.isInterrupted());
        }
    }

public static void main(String[] args) throws IOException {
        if (args[0].equals("--follow")) {
            followUntilInterrupted(Paths.get(args[1]));
            return;
        }
        for (String name : args) {
            try (PrintStream out = new PrintStream(new BufferedOutputStream(Files.newOutputStream(Paths.get(name + ".txt"))), false, "UTF-8")) {
                System.out.println(name + " " + new Parser().addListener(new Reading(out)).read(Paths.get(name)));
            } catch (IOException refusal) {
                System.out.println(refusal.getMessage());
            }
        }
        endEarly(Paths.get(args[0]));
    }
}
