/* Writes five dumps of a made-up heap to standard output, for sizes that no JVM here could be recorded at.
 * Usage: synthetic-heap map|list OBJECTS. Each dump has 1% more than the last.
 *   map:  an array of entries, each with a key and a value that has a name and points to a random other
 *   list: a doubly linked list whose links each hold one item */
#include "base/containers/id_map.h"
#include "format/events/hub.h"

#include <heaplapse/writer.h>

#include <stdio.h>
#include <string.h>

enum { DUMPS = 5, HOLDER = 1, FIRST_ENTRY = 2 };

static const hl_class types[] = {{.number = 1, .name = "Entry[]", .flags = HL_CLASS_ARRAY},
                                 {.number = 2, .name = "Entry"},
                                 {.number = 3, .name = "Key"},
                                 {.number = 4, .name = "Value"},
                                 {.number = 5, .name = "Name"},
                                 {.number = 6, .name = "byte[]", .flags = HL_CLASS_ARRAY}};

static hub out;
static hl_id first_new_id;

static void point(hl_id from, uint32_t index, hl_id to) {
    hub_ptr(&out, &(hl_pointer){.from = from,
                                .to = to,
                                .kind = from == HOLDER ? HL_POINTER_ELEMENT : HL_POINTER_FIELD,
                                .index = index});
}

static void reach(hl_id from, uint32_t index, hl_id id, size_t type) {
    (id >= first_new_id ? hub_new_obj : hub_surv_obj)(&out, &(hl_object){id, 24, &types[type], false});
    if (from != 0) point(from, index, id);
}

static void send_map(uint64_t entries) {
    for (uint64_t i = 0; i < entries; i++) reach(HOLDER, (uint32_t)i, FIRST_ENTRY + 5 * i, 1);
    for (uint64_t i = 0; i < entries; i++) {
        hl_id entry = FIRST_ENTRY + 5 * i;
        reach(entry, 0, entry + 1, 2);
        reach(entry, 1, entry + 2, 3);
        reach(entry + 2, 0, entry + 3, 4);
        point(entry + 2, 1, FIRST_ENTRY + 5 * (hash_mix(hash_mix(i)) % (i + 1)) + 2);
        reach(entry + 3, 0, entry + 4, 5);
    }
}

static void send_list(uint64_t links) {
    reach(HOLDER, 0, FIRST_ENTRY, 1);
    for (hl_id link = FIRST_ENTRY, last = FIRST_ENTRY + 2 * (links - 1); link <= last; link += 2) {
        reach(link, 0, link + 1, 3);
        if (link < last) reach(link, 1, link + 2, 1);
        if (link > FIRST_ENTRY) point(link, 2, link - 2);
        if (link == last) point(HOLDER, 1, link);
    }
}

static int write_out(void *context, const void *bytes, size_t size) {
    return fwrite(bytes, size, 1, context) != 1;
}

int main(int count, char **arguments) {
    uint64_t objects = count == 3 ? strtoull(arguments[2], NULL, 10) : 0;
    hl_writer *writer = hl_writer_create(write_out, stdout);
    if (objects < 1000 || !writer || hub_add(&out, hl_writer_listener(writer)) != HL_OK) return 2;
    uint64_t group = strcmp(arguments[1], "map") == 0 ? 5 : 2;
    hub_recording(&out, &(hl_recording){0});
    for (size_t i = 0; i < COUNT_OF(types); i++) hub_class_def(&out, &types[i]);
    for (uint64_t dump = 0; dump < DUMPS; dump++) {
        uint64_t entries = objects / group * (100 + dump) / 100;
        hub_dump_begin(&out, &(hl_dump){.time_ms = 60000 * dump});
        reach(0, 0, HOLDER, 0);
        (group == 5 ? send_map : send_list)(entries);
        hub_root(&out, &(hl_root){.object = HOLDER, .kind = HL_ROOT_JNI_GLOBAL});
        hub_dump_end(&out, &(hl_dump_end){0});
        first_new_id = FIRST_ENTRY + group * entries;
    }
    return !hub_recording_end(&out, &(hl_recording_end){0});
}
