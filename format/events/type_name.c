#include "format/events/type_name.h"

#include "base/text/text.h"
#include "format/events/primitive.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

static const char *primitive_name(char code) {
    if (code == 'V') return "void";
    return primitive_of_code(code) ? hl_primitive_name(primitive_of_code(code)) : NULL;
}

static bool consists_of(const char *text, const char *characters) {
    return *text && text[strspn(text, characters)] == 0;
}

/* From JDK 15 a hidden class ends in .0x7f00; before that, in /0x7f00 or /123456. */
static bool cut_hidden_suffix(char *name) {
    char *suffix = strrchr(name, '.');
    if (!suffix) {
        suffix = strrchr(name, '/');
        if (!suffix) return false;
        bool is_address = text_starts_with(suffix, "/0x") && consists_of(suffix + 3, DIGITS "abcdef");
        if (!is_address && !consists_of(suffix + 1, DIGITS)) return false;
    }
    *suffix = 0;
    char *counter = strrchr(name, '$');
    if (counter && consists_of(counter + 1, DIGITS)) {
        *counter = 0;
        if (!text_ends_with(name, "$$Lambda")) *counter = '$';
    }
    return true;
}

static bool put_class_name(buffer *out, const char *signature) {
    char *name = strdup(signature + (*signature == 'L'));
    if (!name) {
        out->failed = true;
        return false;
    }
    name[strcspn(name, ";")] = 0;
    bool is_hidden = cut_hidden_suffix(name);
    for (char *slash = name; (slash = strchr(slash, '/'));) *slash = '.';
    text_put_valid(out, name);
    free(name);
    return is_hidden;
}

bool type_name_put(buffer *out, const char *signature) {
    size_t dimensions = strspn(signature, "[");
    const char *primitive = primitive_name(signature[dimensions]);
    bool is_hidden = !primitive && put_class_name(out, signature + dimensions);
    if (primitive) buffer_put_string(out, primitive);
    while (dimensions-- > 0) buffer_put_string(out, "[]");
    return is_hidden;
}

hl_strength strength_named(const char *class_name) {
    /* Android has this in place of FinalReference. */
    if (strcmp(class_name, "java.lang.ref.FinalizerReference") == 0) return HL_FINAL;
    static const char *const names[] = {[HL_SOFT] = "java.lang.ref.SoftReference",
                                        [HL_WEAK] = "java.lang.ref.WeakReference",
                                        [HL_PHANTOM] = "java.lang.ref.PhantomReference",
                                        [HL_FINAL] = "java.lang.ref.FinalReference"};
    for (hl_strength strength = HL_SOFT; strength <= HL_FINAL; strength++) {
        if (strcmp(class_name, names[strength]) == 0) return strength;
    }
    return HL_STRONG;
}
