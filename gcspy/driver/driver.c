#include "base/os/clock.h"
#include "base/text/quantity.h"
#include "format/events/hub.h"
#include "gcspy/driver/birth_tiles.h"
#include "gcspy/driver/class_tiles.h"
#include "gcspy/driver/events.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct hl_gcspy_driver {
    hl_listener listener;
    hl_gcspy *server;
    int objects_space;
    int heap_space; /* -1 without scan=full or addresses=on */
    int classes_space;
    char heading[1100];
    birth_tiles births;
    class_tiles classes;
    tile slices[HL_MAX_HEAP_SLICES];
    size_t slice_count;
    uint64_t slice_end;
};

static int add_space(hl_gcspy_driver *driver, space_kind kind, const char *name, const char *order,
                     const char *info) {
    hl_gcspy_space space = {sizeof space, name, order, "Tile ", info, kind == OBJECTS_SPACE};
    return tiles_add_space(driver->server, kind, &space);
}

static bool has_property(const hl_recording *event, const char *key, const char *value) {
    for (size_t i = 0; i < event->property_count; i++) {
        if (strcmp(event->properties[i].key, key) == 0) return strcmp(event->properties[i].value, value) == 0;
    }
    return false;
}

static hl_flow on_recording(void *context, const hl_recording *event) {
    hl_gcspy_driver *driver = context;
    bool has_addresses = has_property(event, "addresses", "on");
    bool has_slices = has_addresses || has_property(event, "scan", "full");
    bool ok = hl_gcspy_add_event(driver->server, "Heap dump") == EVENT_DUMP &&
              hl_gcspy_add_event(driver->server, "GC start") == EVENT_GC_START &&
              hl_gcspy_add_event(driver->server, "GC end") == EVENT_GC_END;
    driver->objects_space =
        add_space(driver, OBJECTS_SPACE, "Objects", "birth order", "Reachable objects in a range of ids");
    driver->heap_space =
        has_slices ? add_space(driver, HEAP_SPACE, "Heap", has_addresses ? "by address" : "JVM's order",
                               "All objects in a stretch of the heap")
                   : -1;
    driver->classes_space =
        add_space(driver, CLASSES_SPACE, "Classes", "by name", "Reachable objects of a class");
    return flow_of(ok && driver->objects_space >= 0 && (!has_slices || driver->heap_space >= 0) &&
                   driver->classes_space >= 0 && hl_gcspy_start(driver->server) == HL_OK);
}

static hl_flow on_class_def(void *context, const hl_class *event) {
    hl_gcspy_driver *driver = context;
    return flow_of(class_tiles_define(&driver->classes, event));
}

static hl_flow on_dump_begin(void *context, const hl_dump *event) {
    hl_gcspy_driver *driver = context;
    snprintf(driver->heading, sizeof driver->heading, "Dump %" PRIu32 "%s%s", event->number,
             *event->label ? ": " : "", event->label);
    birth_tiles_begin(&driver->births);
    driver->slice_count = 0;
    driver->slice_end = 0;
    return HL_CONTINUE;
}

static hl_flow count_object(hl_gcspy_driver *driver, const hl_object *event, bool is_new) {
    hl_object_kind kind = driver->classes.classes.items[event->type->number - 1].kind;
    tile *counts = birth_tiles_find(&driver->births, event->id);
    counts->objects[kind]++;
    counts->bytes[fill_of(kind)] += event->size;
    counts->born += is_new;
    counts->survived += !is_new;
    counts->died += is_new || event->returned;
    census_count(&driver->classes.census, event, is_new);
    return HL_CONTINUE;
}

static hl_flow on_new_obj(void *context, const hl_object *event) {
    return count_object(context, event, true);
}

static hl_flow on_surv_obj(void *context, const hl_object *event) {
    return count_object(context, event, false);
}

static hl_flow on_root(void *context, const hl_root *event) {
    hl_gcspy_driver *driver = context;
    birth_tiles_find(&driver->births, event->object)->roots++;
    return HL_CONTINUE;
}

static hl_flow on_heap_slice(void *context, const hl_heap_slice *event) {
    hl_gcspy_driver *driver = context;
    if (driver->slice_count == COUNT_OF(driver->slices)) return HL_CONTINUE;
    tile *counts = &driver->slices[driver->slice_count++];
    *counts = (tile){.bytes = {[FILL_SCALARS] = event->scalar_bytes,
                               [FILL_REFERENCE_ARRAYS] = event->reference_array_bytes,
                               [FILL_PRIMITIVE_ARRAYS] = event->primitive_array_bytes,
                               [FILL_UNREACHED] = event->unreached_bytes},
                     .born = event->born,
                     .survived = event->survived,
                     .roots = event->roots,
                     .controls = event->continues ? HL_GCSPY_LINK : 0};
    memcpy(counts->objects, event->objects, sizeof counts->objects);
    if (event->address == 0) {
        snprintf(counts->name, sizeof counts->name, " from %s", size_text(driver->slice_end).text);
    } else {
        snprintf(counts->name, sizeof counts->name, " at 0x%" PRIx64, event->address);
        /* Part of a long hole is left out before it. */
        if (driver->slice_end != 0 && event->address != driver->slice_end)
            counts->controls |= HL_GCSPY_SEPARATOR;
        driver->slice_end = event->address;
    }
    driver->slice_end += tile_bytes(counts) + event->empty_bytes;
    return HL_CONTINUE;
}

static bool show_births(hl_gcspy_driver *driver) {
    const birth_tiles *row = &driver->births;
    tile *tiles = calloc(row->count + 1, sizeof *tiles);
    for (size_t i = 0; tiles && i < row->count; i++) tiles[i] = row->tiles[i].counts;
    bool ok = tiles && tiles_show(driver->server, OBJECTS_SPACE, driver->objects_space, tiles, row->count,
                                  driver->heading);
    free(tiles);
    return ok;
}

static hl_flow on_dump_end(void *context, const hl_dump_end *event) {
    hl_gcspy_driver *driver = context;
    class_tiles *classes = &driver->classes;
    birth_tiles_end(&driver->births, event->number);
    class_tiles_end(classes);
    census_next_dump(&classes->census, true);
    bool ok = show_births(driver) &&
              (driver->heap_space < 0 || tiles_show(driver->server, HEAP_SPACE, driver->heap_space,
                                                    driver->slices, driver->slice_count, driver->heading)) &&
              tiles_show(driver->server, CLASSES_SPACE, driver->classes_space, classes->tiles, classes->count,
                         driver->heading);
    uint64_t pause_ms = event->pause_ns / MILLISECOND;
    if (ok)
        hl_gcspy_send(driver->server, EVENT_DUMP, pause_ms < UINT32_MAX ? (uint32_t)pause_ms : UINT32_MAX);
    return flow_of(ok);
}

static hl_flow on_dump_abandoned(void *context, const hl_dump_abandoned *event) {
    (void)event;
    hl_gcspy_driver *driver = context;
    census_next_dump(&driver->classes.census, false);
    return HL_CONTINUE;
}

static hl_flow on_gc_begin(void *context, const hl_gc *event) {
    (void)event;
    hl_gcspy_send(((hl_gcspy_driver *)context)->server, EVENT_GC_START, 0);
    return HL_CONTINUE;
}

static hl_flow on_gc_end(void *context, const hl_gc *event) {
    (void)event;
    hl_gcspy_send(((hl_gcspy_driver *)context)->server, EVENT_GC_END, 0);
    return HL_CONTINUE;
}

hl_gcspy_driver *hl_gcspy_driver_create(hl_gcspy *server) {
    hl_gcspy_driver *driver = calloc(1, sizeof *driver);
    if (!driver) return NULL;
    driver->server = server;
    driver->listener = (hl_listener){.struct_size = sizeof(hl_listener),
                                     .context = driver,
                                     .recording = on_recording,
                                     .class_def = on_class_def,
                                     .dump_begin = on_dump_begin,
                                     .new_obj = on_new_obj,
                                     .surv_obj = on_surv_obj,
                                     .root = on_root,
                                     .dump_end = on_dump_end,
                                     .dump_abandoned = on_dump_abandoned,
                                     .gc_begin = on_gc_begin,
                                     .gc_end = on_gc_end,
                                     .heap_slice = on_heap_slice};
    return driver;
}

void hl_gcspy_driver_free(hl_gcspy_driver *driver) {
    if (driver) class_tiles_free(&driver->classes);
    free(driver);
}

const hl_listener *hl_gcspy_driver_listener(hl_gcspy_driver *driver) {
    return &driver->listener;
}
