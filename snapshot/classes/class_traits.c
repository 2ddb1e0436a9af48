#include "snapshot/classes/class_traits.h"

#include "base/containers/array.h"
#include "base/text/text.h"

#include <string.h>

enum { MAX_ANCESTORS = 1024 };

#define ANY_OF(test, name, ...) any_of(test, name, (const char *const[]){__VA_ARGS__, NULL})

static bool any_of(bool (*test)(const char *, const char *), const char *name, const char *const *parts) {
    while (*parts && !test(name, *parts)) parts++;
    return *parts != NULL;
}

static bool contains(const char *text, const char *part) {
    return strstr(text, part) != NULL;
}

bool class_descends_from(const hl_class *type, const char *name) {
    for (int depth = 0; type && depth < MAX_ANCESTORS; depth++, type = type->superclass) {
        if (strcmp(type->name, name) == 0) return true;
    }
    return false;
}

static bool is_in_collection_library(const char *name) {
    return ANY_OF(text_starts_with, name, "java.util.", "jdk.internal.util.", "com.google.common.collect.",
                  "com.google.common.cache.", "com.github.benmanes.caffeine.cache.", "scala.collection.",
                  "kotlin.collections.", "it.unimi.dsi.fastutil.", "org.apache.commons.collections",
                  "org.eclipse.collections.");
}

static bool is_library_container(const char *name) {
    if (ANY_OF(text_starts_with, name, "java.lang.ThreadLocal$ThreadLocalMap",
               "java.lang.ClassValue$ClassValueMap", "java.lang.ClassValue$Entry",
               "java.util.concurrent.atomic.AtomicReference", "java.util.Optional",
               "com.google.common.cache.LocalCache", "com.github.benmanes.caffeine.cache.")) {
        return true;
    }
    return is_in_collection_library(name) &&
           !ANY_OF(contains, name, "Listener", ".locks.", "BitSet", "$$Lambda") &&
           ANY_OF(contains, short_class_name(name), "Map", "List", "Set", "Queue", "Deque", "Vector", "Stack",
                  "Hashtable", "Properties", "Collections", "Multi");
}

/* A program's own subclass of a collection, as for an LRU cache, is a collection still. Only a library's
 * names are read, so a program may call its classes what it likes. */
static unsigned container_traits(const hl_class *type) {
    unsigned traits = 0;
    for (int depth = 0; type && depth < MAX_ANCESTORS; depth++, type = type->superclass) {
        if (!is_library_container(type->name) || text_starts_with(type->name, "java.util.Abstract")) continue;
        traits |= TRAIT_CONTAINER;
        if (ANY_OF(text_ends_with, type->name, "Entry", "Node")) traits |= TRAIT_ENTRY;
    }
    return traits;
}

bool is_jdk_name(const char *name) {
    return ANY_OF(text_starts_with, name, "java.", "javax.", "jdk.", "sun.", "com.sun.");
}

bool is_jdk_loader(const hl_class *type) {
    return type->loader == 0 &&
           ANY_OF(text_ends_with, type->name, "$AppClassLoader", "$PlatformClassLoader", "$ExtClassLoader");
}

bool is_class_value_map(const hl_class *type) {
    return strcmp(type->name, "java.lang.ClassValue$ClassValueMap") == 0;
}

uint16_t class_traits(const hl_class *type) {
    const char *name = type->name;
    hl_object_kind kind = hl_class_kind(type);
    unsigned traits = 0;
    if (kind > HL_REFERENCE_ARRAY) traits |= TRAIT_PRIMITIVE_ARRAY | TRAIT_JDK;
    if (is_jdk_name(name)) traits |= TRAIT_JDK;
    if (traits & TRAIT_JDK || is_in_collection_library(name)) traits |= TRAIT_LIBRARY;
    if (kind == HL_REFERENCE_ARRAY) traits |= TRAIT_CONTAINER;
    if (kind == HL_SCALAR) traits |= container_traits(type);
    if (class_descends_from(type, "java.lang.ref.Reference")) traits |= TRAIT_REFERENCE;
    if (class_descends_from(type, "java.lang.ClassLoader")) traits |= TRAIT_LOADER;
    if (strcmp(name, "java.lang.Class") == 0) traits |= TRAIT_MIRROR;
    bool has_lasting_loader = type->loader == 0 || (type->loader_class && is_jdk_loader(type->loader_class));
    if (has_lasting_loader && !(type->flags & HL_CLASS_HIDDEN)) traits |= TRAIT_NEVER_UNLOADED;
    return (uint16_t)traits;
}

const hl_class *class_declaring(const hl_class *type, uint32_t index) {
    const hl_field *field = hl_class_field(type, index);
    for (; field && type; type = type->superclass) {
        if (((uintptr_t)field - (uintptr_t)type->fields) / sizeof *field < type->field_count) return type;
    }
    return NULL;
}

const char *short_class_name(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}
