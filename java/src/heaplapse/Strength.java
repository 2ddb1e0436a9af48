package heaplapse;

/** Only the referent of a {@code Reference} is not strong. {@code UNKNOWN} is one from a later release. */
public enum Strength {
    STRONG, SOFT, WEAK, PHANTOM, FINAL, UNKNOWN;

    private static final Strength[] BY_NUMBER = values();

    static Strength of(int number) {
        return number < BY_NUMBER.length ? BY_NUMBER[number] : UNKNOWN;
    }
}
