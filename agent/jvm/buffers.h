/* Finds the buffers of a dump that own memory outside the heap.
 *
 * An engine reads each buffer's address and capacity as its pause meets it, since JVMTI has no cheap way from
 * an id back to an object. The rest follows from the dump's pointers, which the census hears as a listener.
 */
#ifndef AGENT_JVM_BUFFERS_H
#define AGENT_JVM_BUFFERS_H

#include "agent/jvm/classes.h"
#include "agent/jvm/vm_structs.h"
#include "base/containers/id_set.h"

/* Offsets in a java.nio.Buffer; 0 until they are known. */
typedef struct buffer_layout {
    uint32_t address_at;
    uint32_t capacity_at;
} buffer_layout;

typedef struct found_buffer {
    uint64_t object; /* its id, by the time that the census has it */
    uint64_t start;
    uint32_t bytes;
} found_buffer;

typedef enum buffer_class { WRITABLE_BUFFER, READ_ONLY_BUFFER, BUFFER_CLEANER, BUFFER_CLASSES } buffer_class;
typedef enum buffer_field {
    TO_ATTACHMENT,
    TO_SEGMENT,
    TO_FILE,
    TO_CLEANER,
    TO_PREVIOUS_CLEANER,
    TO_LIST_NODE,
    BUFFER_FIELDS
} buffer_field;

typedef struct buffer_cleaner {
    hl_id buffer;
    hl_id cleaner;
} buffer_cleaner;

/* Zeroed to begin with. */
typedef struct buffer_census {
    buffer_layout layout;
    const class_record *classes[BUFFER_CLASSES];
    uint32_t positions[BUFFER_FIELDS]; /* 1 + that among the inherited and declared fields */

    /* Of the current attempt. The listener may run beside the engine, which adds only to the first. */
    ARRAY(found_buffer) found;
    ARRAY(buffer_cleaner) cleaners;
    id_set spent_cleaners;
    id_set listed_cleaners; /* from JDK 26, where these are all that are not spent */
    id_set non_owners;
    id_set mapped;
    bool lacks_cleaners; /* for want of memory */
} buffer_census;

/* For each class of the boot loader, once it is prepared. */
void buffer_layout_learn(buffer_layout *layout, const jvm *vm, jclass type, const char *name);

hl_listener buffers_listener(buffer_census *census);

/* During a pause, for an object of either class of buffer. It has no bytes if they cannot be read. */
found_buffer buffer_read(const buffer_layout *layout, address object, uint64_t size);

/* Where memory is short the dump goes without. */
static inline void buffers_add(buffer_census *census, found_buffer found) {
    if (found.bytes > 0) (void)array_push(&census->found, found);
}

static inline bool is_buffer_class(const buffer_census *census, uint64_t class_tag) {
    const class_record *const *classes = census->classes;
    return (classes[WRITABLE_BUFFER] && classes[WRITABLE_BUFFER]->tag == class_tag) ||
           (classes[READ_ONLY_BUFFER] && classes[READ_ONLY_BUFFER]->tag == class_tag);
}

/* Of the owners without a cleaner, which the JVM neither counts nor fills with zeros. */
typedef struct wrapped_memory {
    uint64_t bytes;
    uint64_t untouched_bytes;
} wrapped_memory;

/* After the dump's pointers. It adds to the sums. False if a listener refused. */
bool buffers_deliver(buffer_census *census, const hub *listeners, wrapped_memory *sums);

/* Ends an attempt, and frees all that the census holds. */
void buffers_forget(buffer_census *census);

#endif
