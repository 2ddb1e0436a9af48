/* What the agent knows of the JVM's classes. It holds no reference to any: a class is found by its tag. */
#ifndef AGENT_JVM_CLASSES_H
#define AGENT_JVM_CLASSES_H

#include "agent/jvm/identity.h"
#include "agent/jvm/jvm.h"
#include "format/events/hub.h"
#include "format/events/type_name.h"

#define NO_REFERENT UINT32_MAX

typedef struct method_record {
    hl_method described;
    jmethodID id;
    struct method_record *next;
} method_record;

typedef struct class_record {
    hl_class described; /* its fields are dropped once they are published */
    uint64_t tag;
    uint32_t listed_in; /* the latest listing that had it */
    uint32_t declared_fields;
    uint32_t inherited_fields;
    uint32_t referent_position; /* among the inherited and declared fields */
    uint32_t referent_index;    /* as the walk numbers it */
    hl_strength strength;
    hl_object_kind kind;
    bool awaits_publishing;
    ARRAY(struct class_record *) interfaces; /* all of them, each once */
    method_record *methods;
    hl_unreached unreached;
} class_record;

/* For an engine that keeps ids in other places than tags. Both functions are optional. */
typedef struct tag_observer {
    /* Hears of each object before the table tags it. False means no memory. */
    bool (*note)(void *context, const jvm *vm, jobject object, uint64_t tag);
    /* Gives the id word of an object that has no tag, or 0 if it has no id. False if that cannot be told. */
    bool (*recall)(void *context, jobject object, uint64_t *id_word);
    void *context;
} tag_observer;

/* Hears of each class of the boot loader once it is prepared, while it has its fields. It is optional. */
typedef struct boot_observer {
    void (*note)(void *context, jclass type, const hl_class *described);
    void *context;
} boot_observer;

/* Set `vm` and `ids`, and zero the rest. */
typedef struct class_table {
    const jvm *vm;
    identities *ids;
    tag_observer observer;
    boot_observer boot_classes;
    jclass class_class;
    uint64_t class_class_tag;
    uint32_t class_count;
    uint32_t method_count;
    uint32_t listing;
    uint64_t described_bytes; /* about what a reader needs for all classes so far */
    ARRAY(class_record *) loaded;
    ARRAY(class_record *) unpublished_classes;
    ARRAY(method_record *) unpublished_methods;
} class_table;

/* Local references to every loaded class. */
typedef struct class_listing {
    jclass *classes;
    jint count;
} class_listing;

/* Keeps a local reference in the current frame. */
bool classes_open(class_table *table, hl_error *error);
void classes_free(class_table *table);

/* Gives the object an id if it has none. 0 on failure. */
uint64_t classes_tag_object(class_table *table, jobject object, hl_error *error);

/* The object's id if the current attempt has reached it, or else 0. */
hl_id classes_reached_id(const class_table *table, jobject object);

/* For an id that was given out earlier. An object that has a tag keeps it. */
void classes_tag_as(class_table *table, jobject object, hl_id id);

/* Names each new class, and learns the fields of those that have been prepared since. */
bool classes_list(class_table *table, class_listing *listing, hl_error *error);
void classes_release_listing(const class_table *table, class_listing *listing);

/* Whether a class that this attempt reached is missing from the latest listing. */
bool classes_lost_reached(const class_table *table);

/* How many the latest listing had, array classes aside. */
uint64_t classes_count_listed(const class_table *table);

/* Frees the records missing from the latest listing. Nothing may point to them any more. */
void classes_forget_unloaded(class_table *table);

/* The record for a class tag; a stand-in if the class was unloaded before it could be named. */
class_record *classes_named_or_stand_in(class_table *table, uint64_t tag, hl_error *error);

/* Null if the JVM no longer knows the method. */
const hl_method *classes_method(class_table *table, jmethodID id, hl_error *error);

/* Hands new and changed definitions to the listeners. */
bool classes_publish(class_table *table, const hub *listeners);

static inline class_record *classes_find(const class_table *table, uint64_t tag) {
    const mirror *slot = identity_mirror(table->ids, tag);
    return slot ? slot->record : NULL;
}

static inline bool class_has_fields(const class_record *record) {
    return record->described.flags & HL_CLASS_FIELDS_KNOWN;
}

static inline hl_strength class_strength_of(const class_record *holder, hl_pointer_kind kind,
                                            uint32_t index) {
    return kind == HL_POINTER_FIELD && index == holder->referent_index ? holder->strength : HL_STRONG;
}

#endif
