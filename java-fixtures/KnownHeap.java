import java.util.Arrays;
import java.util.Collections;
import java.util.function.Supplier;

/** A heap whose every change is known. Each {@code step} keeps, replaces and adds objects, and collects. */
public final class KnownHeap {
    static final class Kept {
        Kept next;
    }

    static final class Replaced {}

    static final class Added {
        final Added earlier = added;
    }

    static final Kept[] KEPT = new Kept[1000];
    static final Replaced[] REPLACED = new Replaced[200];
    static Added added;
    static Supplier<String> comesAndGoes;
    static volatile Object garbage;
    static int steps;

    /** The call site keeps the one instance alive, along a path that JVMTI does not show. */
    static Supplier<String> constantLambda() {
        return () -> "";
    }

    static void build() {
        for (int i = 0; i < KEPT.length; i++) {
            garbage = new byte[500];
            KEPT[i] = new Kept();
        }
        for (int i = 0; i < KEPT.length; i++) KEPT[i].next = KEPT[(i + 1) % KEPT.length];
        step();
    }

    static int step() {
        Collections.rotate(Arrays.asList(KEPT), 7);
        for (int i = 0; i < REPLACED.length; i++) REPLACED[i] = new Replaced();
        for (int i = 0; i < 50; i++) added = new Added();
        comesAndGoes = steps % 2 == 0 ? constantLambda() : null;
        for (int i = 0; i < 100_000; i++) garbage = new byte[1000];
        System.gc();
        return ++steps;
    }

    public static void main(String[] args) throws Exception {
        build();
        Commands.serve(command -> step());
    }
}
