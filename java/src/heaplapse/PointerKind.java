package heaplapse;

/** What a pointer is. {@code UNKNOWN} is one from a later release. */
public enum PointerKind {
    UNKNOWN, FIELD, ELEMENT, STATIC, CONSTANT, SUPERCLASS, INTERFACE, LOADER, SIGNERS, PROTECTION_DOMAIN, DEFINED_CLASS, LOCAL;

    private static final PointerKind[] BY_NUMBER = values();

    static PointerKind of(int number) {
        return number < BY_NUMBER.length ? BY_NUMBER[number] : UNKNOWN;
    }
}
