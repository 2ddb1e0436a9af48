package heaplapse;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Events that the C library has decoded, as words and the bytes of their texts, and the definitions so far. */
final class Batch {
    private static final int BOOLEAN = 4, CHAR = 5, FLOAT = 6, DOUBLE = 7, BYTE = 8, SHORT = 9, INT = 10, LONG = 11;

    final List<Frame> frames = new ArrayList<>();
    final List<String> callClasses = new ArrayList<>();
    final List<String[]> callMethods = new ArrayList<>();
    HeapClass[] classes = new HeapClass[1024];

    long[] words = new long[0];
    int position;
    int end;
    private ByteBuffer bytes;

    /** The buffers are the C side's, and last until it is next called. */
    void refill(ByteBuffer freshWords, ByteBuffer freshBytes) {
        position = 0;
        end = freshWords.capacity() / Long.BYTES;
        if (words.length < end) words = new long[2 * end];
        freshWords.order(ByteOrder.nativeOrder()).asLongBuffer().get(words, 0, end);
        bytes = freshBytes;
    }

    long word() {
        return words[position++];
    }

    int integer() {
        return (int) word();
    }

    boolean flag() {
        return word() != 0;
    }

    private byte[] bytes() {
        byte[] taken = new byte[integer()];
        bytes.get(taken);
        return taken;
    }

    String text() {
        return new String(bytes(), StandardCharsets.UTF_8);
    }

    HeapClass type() {
        return classes[integer()];
    }

    HeapClass definedClass() {
        HeapClass fresh = new HeapClass(this);
        if (fresh.number == classes.length) classes = Arrays.copyOf(classes, 2 * classes.length);
        if (classes[fresh.number] == null) classes[fresh.number] = fresh;
        classes[fresh.number].readFields(this);
        return classes[fresh.number];
    }

    private <T> T numbered(List<T> definitions) {
        int number = integer();
        return number == 0 ? null : definitions.get(number - 1);
    }

    Frame frame() {
        return numbered(frames);
    }

    String callClass() {
        return numbered(callClasses);
    }

    CallSide side() {
        String type = callClass();
        return type == null ? null : new CallSide(type, word(), numbered(callMethods));
    }

    Object value() {
        int type = integer();
        long bits = word();
        switch (type) {
            case BOOLEAN: return bits != 0;
            case CHAR: return (char) bits;
            case FLOAT: return Float.intBitsToFloat((int) bits);
            case DOUBLE: return Double.longBitsToDouble(bits);
            case BYTE: return (byte) bits;
            case SHORT: return (short) bits;
            case INT: return (int) bits;
            default: return bits;
        }
    }

    Object elements() {
        int type = integer();
        byte[] raw = bytes();
        ByteBuffer in = ByteBuffer.wrap(raw).order(ByteOrder.LITTLE_ENDIAN);
        switch (type) {
            case BYTE: return raw;
            case CHAR: return CharBuffer.allocate(raw.length / 2).put(in.asCharBuffer()).array();
            case SHORT: return ShortBuffer.allocate(raw.length / 2).put(in.asShortBuffer()).array();
            case INT: return IntBuffer.allocate(raw.length / 4).put(in.asIntBuffer()).array();
            case FLOAT: return FloatBuffer.allocate(raw.length / 4).put(in.asFloatBuffer()).array();
            case LONG: return LongBuffer.allocate(raw.length / 8).put(in.asLongBuffer()).array();
            case DOUBLE: return DoubleBuffer.allocate(raw.length / 8).put(in.asDoubleBuffer()).array();
            case BOOLEAN:
                boolean[] flags = new boolean[raw.length];
                for (int i = 0; i < raw.length; i++) flags[i] = raw[i] != 0;
                return flags;
            default: return null;
        }
    }
}
