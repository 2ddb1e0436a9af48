import java.io.*;
import java.lang.reflect.Array;

/** Writes a GCspy trace of one event, or lists the objects in one, with Java's own serialization. */
public final class TraceFile {
    static final int TILES = 700;

    static void writeSized(ObjectOutputStream trace, ByteArrayOutputStream bytes) throws IOException {
        trace.writeInt(bytes.size());
        bytes.writeTo(trace);
    }

    static void writeRecord(ObjectOutputStream trace, byte[] start, Object... objects) throws IOException {
        trace.write(start);
        for (Object object : objects) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream nested = new ObjectOutputStream(bytes)) {
                nested.writeObject(object);
            }
            writeSized(trace, bytes);
        }
    }

    static void writeBoot(ObjectOutputStream trace) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeBytes("\0\1about\0\0\1GC\0");
        writeSized(trace, bytes);
        bytes.reset();
        out.writeBytes("\0\0Heap\0driver\0Tile \0\0");
        out.writeInt(TILES);
        out.writeBytes("unused\0\1\0\3");
        for (int type = 0; type < 3; type++) {
            out.write(new byte[] {(byte) type, (byte) type, (byte) ('a' + type), 0});
            for (int bound : new int[] {0, 120, 0, 0}) out.writeInt(bound);
            out.write(new byte[] {0, 0, 0, 0, 0, -1, 0, 0, 0});
        }
        out.write(new byte[TILES]);
        writeSized(trace, bytes);
    }

    static void write(ObjectOutputStream trace) throws IOException {
        writeBoot(trace);
        writeRecord(trace, new byte[] {2}, (Object) new int[] {5});
        writeRecord(trace, new byte[] {4, 0}, "info\n");
        Object[] streams = {new byte[TILES], new short[TILES], new int[TILES]};
        for (byte i = 0; i < 3; i++) {
            Array.setByte(streams[i], TILES - 1, (byte) (99 + i));
            writeRecord(trace, new byte[] {0, 0, i}, streams[i], i == 2 ? new int[] {7} : null);
        }
        writeRecord(trace, new byte[] {1, 0}, (Object) new byte[] {1, 4});
        trace.write(new byte[] {3, 0, 0, 0, 0, 30, 0, 0, 0, 4});
    }

    static byte[] readSized(ObjectInputStream trace) throws IOException {
        byte[] bytes = new byte[trace.readInt()];
        trace.readFully(bytes);
        return bytes;
    }

    static void read(ObjectInputStream trace) throws Exception {
        int[] idBytes = {2, 1, 0, 9, 1};
        int[] objects = {2, 1, 1, 0, 1};
        readSized(trace);
        readSized(trace);
        for (int type; (type = trace.read()) >= 0; ) {
            trace.readFully(new byte[idBytes[type]]);
            if (objects[type] == 0) System.out.print("event ");
            for (int i = 0; i < objects[type]; i++) {
                Object object = new ObjectInputStream(new ByteArrayInputStream(readSized(trace))).readObject();
                Class<?> element = object.getClass().getComponentType();
                System.out.print(element == null ? object + " " : element + "[" + Array.getLength(object) + "] ");
            }
        }
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("read")) {
            read(new ObjectInputStream(new FileInputStream(args[1])));
            return;
        }
        try (ObjectOutputStream trace = new ObjectOutputStream(new FileOutputStream(args[1]))) {
            write(trace);
        }
    }
}
