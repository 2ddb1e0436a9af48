package heaplapse;

/** What a root is. {@code UNKNOWN} is one from a later release. */
public enum RootKind {
    OTHER, JNI_GLOBAL, SYSTEM_CLASS, MONITOR, STACK_LOCAL, JNI_LOCAL, THREAD, UNKNOWN;

    private static final RootKind[] BY_NUMBER = values();

    static RootKind of(int number) {
        return number < BY_NUMBER.length ? BY_NUMBER[number] : UNKNOWN;
    }
}
