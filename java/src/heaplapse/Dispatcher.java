package heaplapse;

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Hands the events of one reading to the listeners. java/native/events.c writes what this reads. */
final class Dispatcher {
    /** In the order of the C side. Each has the name of its method in {@link Listener}, if it has one. */
    private enum Event {
        newObject, survivor, pointer, recording, classDefined, frameDefined, callClassDefined, callMethodDefined,
        dumpBegin, root, thread, allocation, address, value, array, unreached, classTotal, call, destruction,
        activeCall, dumpEnd, dumpAbandoned, gcBegin, gcEnd, recordingEnd, nativeBuffer, resources, stack
    }

    private static final Event[] EVENTS = Event.values();
    private static final int NEW_OBJECT = 0, SURVIVOR = 1, POINTER = 2;

    private final Listener[] listeners;
    private final Batch in = new Batch();
    boolean isStopped;
    boolean heedsInterrupts;
    boolean isInterrupted;

    Dispatcher(Listener[] listeners) {
        this.listeners = listeners;
    }

    /** A bit for each event that is a definition, or that some listener overrides. */
    long wantedEvents() {
        long wanted = 0;
        for (Event event : EVENTS) {
            boolean isWanted = event.name().endsWith("Defined");
            for (Listener listener : listeners) {
                for (Method method : listener.getClass().getMethods()) {
                    isWanted |= method.getName().equals(event.name()) && method.getDeclaringClass() != Listener.class;
                }
            }
            if (isWanted) wanted |= 1L << event.ordinal();
        }
        return wanted;
    }

    /** Called from C. False stops the reading. */
    boolean deliver(ByteBuffer freshWords, ByteBuffer freshBytes) {
        isInterrupted = heedsInterrupts && Thread.currentThread().isInterrupted();
        if (isInterrupted) return false;
in.refill(freshWords, freshBytes);
        while (in.position < in.end && !isStopped) {
            deliverGraph();
            if (in.position < in.end && !isStopped) deliverOther(EVENTS[in.integer()]);
        }
        return !isStopped;
    }

    /** Up to the next event of another kind. */
    private void deliverGraph() {
        long[] words = in.words;
        HeapClass[] classes = in.classes;
        int at = in.position;
        while (at < in.end && !isStopped) {
            long head = words[at];
            int event = (int) head & 0xff;
            HeapClass type = classes[(int) (head >>> 32)];
            if (event == POINTER) {
                PointerKind kind = PointerKind.of((int) head >> 8 & 0xff);
                Strength strength = Strength.of((int) head >> 16 & 0xff);
                for (Listener each : listeners) each.pointer(words[at + 1], words[at + 2], kind, strength, type, (int) words[at + 3]);
                at += 4;
            } else if (event == NEW_OBJECT) {
                for (Listener each : listeners) each.newObject(words[at + 1], type, words[at + 2]);
                at += 3;
            } else if (event == SURVIVOR) {
                for (Listener each : listeners) each.survivor(words[at + 1], type, words[at + 2], (head & 0x100) != 0);
                at += 3;
            } else {
                break;
            }
        }
        in.position = at;
    }

    private void deliverOther(Event event) {
        switch (event) {
            case frameDefined: in.frames.add(new Frame(in)); break;
            case callClassDefined: in.callClasses.add(in.text()); break;
            case callMethodDefined: in.callMethods.add(new String[] {in.callClass(), in.text(), in.text()}); break;
            default:
                Consumer<Listener> news = read(event);
                for (Listener each : listeners) news.accept(each);
        }
    }

    private interface Method1<A> {
        void call(Listener listener, A a);
    }

    private interface Method2<A, B> {
        void call(Listener listener, A a, B b);
    }

    private interface Method3<A, B, C> {
        void call(Listener listener, A a, B b, C c);
    }

    private interface Method4<A, B, C, D> {
        void call(Listener listener, A a, B b, C c, D d);
    }

    private static <A> Consumer<Listener> with(Method1<A> method, A a) {
        return listener -> method.call(listener, a);
    }

    private static <A, B> Consumer<Listener> with(Method2<A, B> method, A a, B b) {
        return listener -> method.call(listener, a, b);
    }

    private static <A, B, C> Consumer<Listener> with(Method3<A, B, C> method, A a, B b, C c) {
        return listener -> method.call(listener, a, b, c);
    }

    private static <A, B, C, D> Consumer<Listener> with(Method4<A, B, C, D> method, A a, B b, C c, D d) {
        return listener -> method.call(listener, a, b, c, d);
    }

    private Consumer<Listener> read(Event event) {
        switch (event) {
            case recording: return with(Listener::recording, new Recording(in));
            case classDefined: return with(Listener::classDefined, in.definedClass());
            case dumpBegin: return with(Listener::dumpBegin, new Dump(in));
            case root: return with(Listener::root, new Root(in));
            case thread: return with(Listener::thread, in.word(), in.text());
            case allocation: return with(Listener::allocation, in.word(), in.frame());
            case address: return with(Listener::address, in.word(), in.word());
            case value: return with(Listener::value, in.word(), in.type(), in.integer(), in.value());
            case array: return with(Listener::array, in.word(), in.integer(), in.elements());
            case unreached: return with(Listener::unreached, in.type(), in.word(), in.word());
            case classTotal: return with(Listener::classTotal, in.type(), new Counts(in));
            case call: return with(Listener::call, in.side(), in.side(), in.word(), in.flag());
            case destruction: return with(Listener::destruction, in.word(), in.callClass());
            case activeCall: return with(Listener::activeCall, in.word(), in.text(), in.integer(), in.side());
            case nativeBuffer: return with(Listener::nativeBuffer, in.word(), in.word(), in.flag());
            case resources: return with(Listener::resources, new Resources(in));
            case stack: return with(Listener::stack, new Stack(in));
            case dumpEnd: return with(Listener::dumpEnd, new DumpEnd(in));
            case dumpAbandoned: return with(Listener::dumpAbandoned, in.integer(), in.word(), in.word(), in.text());
            case gcBegin: return with(Listener::gcBegin, in.word());
            case gcEnd: return with(Listener::gcEnd, in.word());
            case recordingEnd: return with(Listener::recordingEnd, in.word(), in.text());
            default: throw new IllegalStateException("the jar's parts disagree about the event " + event);
        }
    }
}
