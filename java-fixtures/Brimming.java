/** At its first line of input it fills its heap to the last object. */
public final class Brimming {
    static Object[] hoard;

    public static void main(String[] args) throws Exception {
        byte[] ready = "ready\n".getBytes("UTF-8");
        System.out.write(ready);
        System.out.flush();
        System.in.read();
        try {
            while (true) hoard = new Object[] {hoard};
        } catch (OutOfMemoryError e) {
            System.out.write(ready);
            System.out.flush();
        }
        System.in.read();
        hoard = null;
    }
}
