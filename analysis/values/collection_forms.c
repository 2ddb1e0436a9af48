#include "analysis/values/collection_forms.h"

#include "base/text/text.h"

#define PACKAGE "java.util."

static const collection_form forms[] = {
    {"ArrayList", OF_ELEMENTS, IN_ARRAY, "elementData", "size"},
    {"Vector", OF_ELEMENTS, IN_ARRAY, "elementData", "elementCount"},
    {"Arrays$ArrayList", OF_ELEMENTS, IN_ARRAY, "a", NULL},
    {"ImmutableCollections$ListN", OF_ELEMENTS, IN_ARRAY, "elements", NULL},
    {"concurrent.CopyOnWriteArrayList", OF_ELEMENTS, IN_ARRAY, "array|elements", NULL},
    {"ImmutableCollections$SetN", OF_ELEMENTS, IN_SLOTS, "elements", NULL},
    {"PriorityQueue", OF_ELEMENTS, IN_SLOTS, "queue", NULL},
    {"concurrent.PriorityBlockingQueue", OF_ELEMENTS, IN_SLOTS, "queue", NULL},
    {"concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue", OF_ELEMENTS, IN_SLOTS, "queue", NULL},
    {"ArrayDeque", OF_ELEMENTS, IN_RING, "elements", "head"},
    {"concurrent.ArrayBlockingQueue", OF_ELEMENTS, IN_RING, "items", "takeIndex"},
    {"IdentityHashMap", OF_ENTRIES, IN_PAIRS, "table", NULL},
    {"ImmutableCollections$MapN", OF_ENTRIES, IN_PAIRS, "table", NULL},
    {"HashMap", OF_ENTRIES, IN_BUCKETS, "table", NULL},
    {"Hashtable", OF_ENTRIES, IN_BUCKETS, "table", NULL},
    {"WeakHashMap", OF_ENTRIES, IN_BUCKETS, "table", NULL},
    {"concurrent.ConcurrentHashMap", OF_ENTRIES, IN_BUCKETS, "table", "nextTable"},
    {"LinkedHashMap", OF_ENTRIES, IN_CHAIN, "head", "after"},
    {"LinkedList", OF_ELEMENTS, IN_CHAIN, "first", "next"},
    {"concurrent.ConcurrentLinkedQueue", OF_ELEMENTS, IN_QUEUE, "head", "next"},
    {"concurrent.ConcurrentLinkedDeque", OF_ELEMENTS, IN_QUEUE, "head", "next"},
    {"concurrent.LinkedBlockingQueue", OF_ELEMENTS, IN_QUEUE, "head", "next"},
    {"concurrent.LinkedBlockingDeque", OF_ELEMENTS, IN_QUEUE, "first", "next"},
    {"concurrent.LinkedTransferQueue", OF_ELEMENTS, IN_QUEUE, "head", "next"},
    {"concurrent.ConcurrentSkipListMap", OF_ENTRIES, IN_QUEUE, "head", "next|node"},
    {"TreeMap", OF_ENTRIES, IN_TREE, "root", NULL},
    {"ImmutableCollections$List12", OF_ELEMENTS, IN_FIELDS, "e0", "e1"},
    {"ImmutableCollections$Set12", OF_ELEMENTS, IN_FIELDS, "e0", "e1"},
    {"ImmutableCollections$Map1", OF_ENTRIES, IN_FIELDS, "k0", "v0"},
    {"Collections$SingletonList", OF_ELEMENTS, IN_FIELDS, "element", NULL},
    {"Collections$SingletonSet", OF_ELEMENTS, IN_FIELDS, "element", NULL},
    {"Collections$SingletonMap", OF_ENTRIES, IN_FIELDS, "k", "v"},
    {"Collections$CopiesList", OF_ELEMENTS, IN_COPIES, "element", "n"},
    {"EnumMap", OF_ENTRIES, IN_ENUM_SLOTS, "vals", "keyUniverse"},
    {"EnumSet", OF_ELEMENTS, IN_ENUM_BITS, "universe", "elements"},
    {"HashSet", OF_ELEMENTS, IN_OTHER, "map", NULL},
    {"TreeSet", OF_ELEMENTS, IN_OTHER, "m", NULL},
    {"Properties", OF_ENTRIES, IN_OTHER, "map", NULL},
    {"HashMap$KeySet", OF_ELEMENTS, IN_OTHER, "this$0", NULL},
    {"LinkedHashMap$LinkedKeySet", OF_ELEMENTS, IN_OTHER, "this$0", NULL},
    {"TreeMap$KeySet", OF_ELEMENTS, IN_OTHER, "m", NULL},
    {"concurrent.ConcurrentHashMap$KeySetView", OF_ELEMENTS, IN_OTHER, "map", NULL},
    {"concurrent.ConcurrentSkipListSet", OF_ELEMENTS, IN_OTHER, "m", NULL},
    {"concurrent.CopyOnWriteArraySet", OF_ELEMENTS, IN_OTHER, "al", NULL},
    {"concurrent.DelayQueue", OF_ELEMENTS, IN_OTHER, "q", NULL},
    {"Collections$UnmodifiableCollection", OF_ELEMENTS, IN_OTHER, "c", NULL},
    {"Collections$SynchronizedCollection", OF_ELEMENTS, IN_OTHER, "c", NULL},
    {"Collections$CheckedCollection", OF_ELEMENTS, IN_OTHER, "c", NULL},
    {"Collections$UnmodifiableMap", OF_ENTRIES, IN_OTHER, "m", NULL},
    {"Collections$SynchronizedMap", OF_ENTRIES, IN_OTHER, "m", NULL},
    {"Collections$CheckedMap", OF_ENTRIES, IN_OTHER, "m", NULL},
    {"Collections$SetFromMap", OF_ELEMENTS, IN_OTHER, "m", NULL},
    {"Collections$AsLIFOQueue", OF_ELEMENTS, IN_OTHER, "q", NULL},
    {"HashMap$Values", OF_ELEMENTS, IN_OTHERS_VALUES, "this$0", NULL},
    {"LinkedHashMap$LinkedValues", OF_ELEMENTS, IN_OTHERS_VALUES, "this$0", NULL},
    {"TreeMap$Values", OF_ELEMENTS, IN_OTHERS_VALUES, "this$0", NULL},
    {"concurrent.ConcurrentHashMap$ValuesView", OF_ELEMENTS, IN_OTHERS_VALUES, "map", NULL},
    {"ArrayList$SubList", OF_ELEMENTS, IN_OTHERS_RANGE, "root|this$0", NULL},
    {"AbstractList$SubList", OF_ELEMENTS, IN_OTHERS_RANGE, "root", NULL},
    {"SubList", OF_ELEMENTS, IN_OTHERS_RANGE, "l", NULL},
    {"ImmutableCollections$SubList", OF_ELEMENTS, IN_OTHERS_RANGE, "root", NULL},
    {"ReverseOrderListView", OF_ELEMENTS, IN_OTHERS_REVERSE, "base", NULL},
    {"ReverseOrderDequeView", OF_ELEMENTS, IN_OTHERS_REVERSE, "base", NULL},
    {"LinkedList$ReverseOrderLinkedListView", OF_ELEMENTS, IN_OTHERS_REVERSE, "list", NULL},
    {"LinkedHashSet$1ReverseLinkedHashSetView", OF_ELEMENTS, IN_OTHERS_REVERSE, "this$0", NULL},
    {"LinkedHashMap$ReversedLinkedHashMapView", OF_ENTRIES, IN_OTHERS_REVERSE, "base", NULL},
    {"TreeMap$DescendingSubMap", OF_ENTRIES, IN_OTHERS_REVERSE, "m", "bounds"},
    {"Collections$EmptyList", OF_ELEMENTS, IN_NOTHING, "", NULL},
    {"Collections$EmptySet", OF_ELEMENTS, IN_NOTHING, "", NULL},
    {"Collections$EmptyMap", OF_ENTRIES, IN_NOTHING, "", NULL}};

const collection_form *collection_form_of(const hl_class *type) {
    static const collection_form array = {"", OF_ELEMENTS, IN_ARRAY, NULL, NULL};
    static const collection_form thread_locals = {"", OF_ENTRIES, IN_BUCKETS, "table", NULL};
    enum { MOST_ANCESTORS = 64 };
    if (type->flags & HL_CLASS_ARRAY) return hl_class_kind(type) == HL_REFERENCE_ARRAY ? &array : NULL;
    if (strcmp(type->name, "java.lang.ThreadLocal$ThreadLocalMap") == 0) return &thread_locals;
    for (int left = MOST_ANCESTORS; type && left > 0; type = type->superclass, left--) {
        for (size_t i = 0; text_starts_with(type->name, PACKAGE) && i < COUNT_OF(forms); i++) {
            if (strcmp(type->name + strlen(PACKAGE), forms[i].name) == 0) return &forms[i];
        }
    }
    return NULL;
}

collection_kind collection_kind_of(const hl_class *type) {
    const collection_form *form = collection_form_of(type);
    return form ? form->kind : NO_COLLECTION;
}
