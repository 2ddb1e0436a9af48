#include "agent/jvm/buffers.h"

#include "base/os/usage.h"

#include <unistd.h>

/* Later JDKs may free buffers in another way, and their heap callbacks are not known to give an address. */
enum { LAST_JDK = 27 };

/* HotSpot's id of an instance field is its offset, above two bits that say so
 * (runtime/jfieldIDWorkaround.hpp). */
static uint32_t offset_of(jfieldID field) {
    enum { KIND_BITS = 2, KIND_MASK = 3, INSTANCE_FIELD = 2, LARGEST_OFFSET = 256 };
    uintptr_t offset = (uintptr_t)field >> KIND_BITS;
    return ((uintptr_t)field & KIND_MASK) == INSTANCE_FIELD && offset <= LARGEST_OFFSET ? (uint32_t)offset
                                                                                        : 0;
}

void buffer_layout_learn(buffer_layout *layout, const jvm *vm, jclass type, const char *name) {
    if (strcmp(name, "java.nio.Buffer") != 0 || jvm_major_version(vm->ti) > LAST_JDK) return;
    buffer_layout found = {offset_of(jvm_declared_field(vm, type, "address", "J")),
                           offset_of(jvm_declared_field(vm, type, "capacity", "I"))};
    if (found.address_at != 0 && found.capacity_at != 0) *layout = found;
}

found_buffer buffer_read(const buffer_layout *layout, address object, uint64_t size) {
    if (layout->address_at == 0 || layout->address_at + sizeof(jlong) > size ||
        layout->capacity_at + sizeof(jint) > size)
        return (found_buffer){0};
    uint64_t start = read_word(object + layout->address_at);
    return (found_buffer){object, start, start ? read_u32(object + layout->capacity_at) : 0};
}

static const struct {
    const char *name;
    buffer_class role;
} watched_classes[] = {{"java.nio.DirectByteBuffer", WRITABLE_BUFFER},
                       {"java.nio.DirectByteBufferR", READ_ONLY_BUFFER},
                       {"sun.misc.Cleaner", BUFFER_CLEANER},
                       {"jdk.internal.ref.Cleaner", BUFFER_CLEANER},
                       {"java.nio.BufferCleaner$PhantomCleaner", BUFFER_CLEANER}};

static const struct {
    const char *owner;
    const char *name;
    buffer_field role;
} watched_fields[] = {{"java.nio.DirectByteBuffer", "att", TO_ATTACHMENT},
                      {"java.nio.Buffer", "segment", TO_SEGMENT},
                      {"java.nio.MappedByteBuffer", "fd", TO_FILE},
                      {"java.nio.DirectByteBuffer", "cleaner", TO_CLEANER},
                      {"sun.misc.Cleaner", "prev", TO_PREVIOUS_CLEANER},
                      {"jdk.internal.ref.Cleaner", "prev", TO_PREVIOUS_CLEANER},
                      {"java.nio.BufferCleaner$PhantomCleaner", "node", TO_LIST_NODE}};

static hl_flow on_class_def(void *context, const hl_class *event) {
    buffer_census *census = context;
    const class_record *record = (const class_record *)event;
    if (event->loader != 0 || !class_has_fields(record)) return HL_CONTINUE;
    for (size_t i = 0; i < COUNT_OF(watched_classes); i++) {
        if (strcmp(event->name, watched_classes[i].name) == 0)
            census->classes[watched_classes[i].role] = record;
    }
    for (size_t i = 0; i < COUNT_OF(watched_fields); i++) {
        if (strcmp(event->name, watched_fields[i].owner) != 0) continue;
        for (uint32_t field = 0; field < event->field_count; field++) {
            if (strcmp(event->fields[field].name, watched_fields[i].name) == 0)
                census->positions[watched_fields[i].role] = 1 + record->inherited_fields + field;
        }
    }
    return HL_CONTINUE;
}

static hl_flow on_ptr(void *context, const hl_pointer *event) {
    buffer_census *census = context;
    const class_record *holder = (const class_record *)event->holder;
    bool is_cleaner = holder == census->classes[BUFFER_CLEANER];
    if ((!is_cleaner && holder != census->classes[WRITABLE_BUFFER] &&
         holder != census->classes[READ_ONLY_BUFFER]) ||
        !holder || event->kind != HL_POINTER_FIELD)
        return HL_CONTINUE;
    const uint32_t *positions = census->positions;
    uint32_t position = 1 + holder->inherited_fields + event->index - holder->described.first_field_index;
    if (is_cleaner) {
        /* One that has run points to itself. A program can run it early, and keep the buffer. */
        if (position == positions[TO_PREVIOUS_CLEANER] && event->to == event->from)
            id_set_add(&census->spent_cleaners, event->from);
        if (position == positions[TO_LIST_NODE]) id_set_add(&census->listed_cleaners, event->from);
    } else if (position == positions[TO_ATTACHMENT] || position == positions[TO_SEGMENT]) {
        id_set_add(&census->non_owners, event->from);
    } else if (position == positions[TO_FILE]) {
        id_set_add(&census->mapped, event->from);
    } else if (position == positions[TO_CLEANER]) {
        census->lacks_cleaners |= !array_push(&census->cleaners, (buffer_cleaner){event->from, event->to});
    }
    return HL_CONTINUE;
}

hl_listener buffers_listener(buffer_census *census) {
    return (hl_listener){
        .struct_size = sizeof(hl_listener), .context = census, .class_def = on_class_def, .ptr = on_ptr};
}

/* By address. Of those that start together the longest comes first, and then the oldest. */
static int compare_buffers(const void *left, const void *right) {
    const found_buffer *a = left;
    const found_buffer *b = right;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    if (a->bytes != b->bytes) return a->bytes > b->bytes ? -1 : 1;
    return (a->object > b->object) - (a->object < b->object);
}

static uint64_t end_of(const found_buffer *each) {
    return each->start + each->bytes;
}

/* A buffer without a cleaner wraps an address that someone gave it. It owns nothing if that lies in a mapped
 * file, as the JVM's own image of modules does, or has been unmapped. Where several overlap, the first has
 * the bytes. Returns how many are left, which are then in order and apart. */
static size_t separate_wrappers(found_buffer *wrappers, size_t count) {
    address_ranges anonymous = {0};
    if (count == 0 || !anonymous_ranges_read(&anonymous)) count = 0;
    if (count > 1) qsort(wrappers, count, sizeof *wrappers, compare_buffers);
    size_t kept = 0;
    for (size_t i = 0, range = 0; i < count; i++) {
        found_buffer each = wrappers[i];
        uint64_t end = end_of(&each);
        while (range < anonymous.count && anonymous.items[range].end <= each.start) range++;
        if (range == anonymous.count || each.start < anonymous.items[range].start ||
            end > anonymous.items[range].end)
            continue;
        if (kept > 0 && each.start < end_of(&wrappers[kept - 1])) each.start = end_of(&wrappers[kept - 1]);
        if (each.start < end)
            wrappers[kept++] = (found_buffer){each.object, each.start, (uint32_t)(end - each.start)};
    }
    array_free(&anonymous);
    return kept;
}

/* Takes away the object of each wrapper that shares memory with this owner. */
static void disown_wrappers(found_buffer *wrappers, size_t count, const found_buffer *owner) {
    size_t first = 0;
    for (size_t end = count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (end_of(&wrappers[middle]) <= owner->start) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    for (; first < count && wrappers[first].start < end_of(owner); first++) wrappers[first].object = 0;
}

/* Leaves the wrappers and, after them, the buffers whose cleaners have yet to run. Returns how many are
 * wrappers. */
static size_t sift(buffer_census *census) {
    id_set with_cleaner = {0};
    for (size_t i = 0; i < census->cleaners.count; i++) {
        buffer_cleaner each = census->cleaners.items[i];
        bool is_spent = census->positions[TO_LIST_NODE] ? !id_set_has(&census->listed_cleaners, each.cleaner)
                                                        : id_set_has(&census->spent_cleaners, each.cleaner);
        id_set_add(is_spent ? &census->non_owners : &with_cleaner, each.buffer);
    }
    bool is_whole = !(census->lacks_cleaners || with_cleaner.failed || census->spent_cleaners.failed ||
                      census->listed_cleaners.failed || census->non_owners.failed || census->mapped.failed);
    found_buffer *items = census->found.items;
    size_t wrappers = 0;
    size_t kept = 0;
    for (size_t i = 0; is_whole && i < census->found.count; i++) {
        found_buffer each = items[i];
        if (id_set_has(&census->non_owners, each.object)) continue;
        items[kept++] = each;
        if (id_set_has(&with_cleaner, each.object)) continue;
        items[kept - 1] = items[wrappers];
        items[wrappers++] = each;
    }
    census->found.count = kept;
    id_set_free(&with_cleaner);
    return wrappers;
}

/* A pool's chunk becomes resident only as it is used. A small buffer is not worth a system call. */
static uint64_t untouched_bytes(const found_buffer *wrapper) {
    enum { LEAST_BYTES = 256 << 10 };
    if (wrapper->bytes < LEAST_BYTES) return 0;
    const uint64_t page_bytes = (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t start = (wrapper->start + page_bytes - 1) / page_bytes * page_bytes;
    uint64_t bytes = end_of(wrapper) / page_bytes * page_bytes - start;
    return bytes - resident_bytes_in(start, bytes);
}

bool buffers_deliver(buffer_census *census, const hub *listeners, wrapped_memory *sums) {
    size_t first_owner = sift(census);
    found_buffer *items = census->found.items;
    size_t wrappers = separate_wrappers(items, first_owner);
    bool ok = true;
    for (size_t i = first_owner; ok && i < census->found.count; i++) {
        disown_wrappers(items, wrappers, &items[i]);
        ok = hub_native_buffer(listeners, &(hl_native_buffer){items[i].object, items[i].bytes,
                                                              id_set_has(&census->mapped, items[i].object)});
    }
    for (size_t i = 0; ok && i < wrappers; i++) {
        if (items[i].object == 0) continue;
        sums->bytes += items[i].bytes;
        sums->untouched_bytes += untouched_bytes(&items[i]);
        ok = hub_native_buffer(listeners, &(hl_native_buffer){items[i].object, items[i].bytes, false});
    }
    return ok;
}

void buffers_forget(buffer_census *census) {
    array_free(&census->found);
    array_free(&census->cleaners);
    id_set_free(&census->spent_cleaners);
    id_set_free(&census->listed_cleaners);
    id_set_free(&census->non_owners);
    id_set_free(&census->mapped);
    census->lacks_cleaners = false;
}
