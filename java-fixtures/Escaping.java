/** A compiled loop in which the only owner of an array is an object that the compiler optimises away. */
public final class Escaping {
    static final class Payload {}

    static final class Holder {
        final Payload[] owned;

        Holder(Payload[] owned) {
            this.owned = owned;
        }
    }

    static volatile boolean spinning;
    static volatile boolean isInLoop;
    static volatile Object sink;

    static void spin() {
        Holder holder = new Holder(new Payload[100]);
        do {
            isInLoop = spinning;
        } while (spinning);
        sink = holder.owned.length;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 20_000; i++) spin();
        spinning = true;
        Commands.daemon("spinner", Escaping::spin);
        while (!isInLoop) Thread.sleep(10);
        Commands.serve(command -> "");
    }
}
