#include "query/resource_figures.h"

#include "format/events/resources.h"

#define ONE_NUMBER(name) NUMBER(name),
#define SERIES(name) NUMBER(name, LIST),
const shape resources_shape = SHAPE(Resources, RESOURCE_FIGURES(ONE_NUMBER) NUMBER(native_bytes));
const shape resource_series_shape =
    SHAPE(ResourceSeries, RESOURCE_FIGURES(SERIES) NUMBER(native_bytes, LIST));

void put_resources(json_t *row, const dump_summary *dump) {
    if (!dump->has_resources) return;
    json_t *figures = put_object(row, "resources");
#define PUT_FIGURE(name) put_number(figures, #name, dump->resources.name);
    RESOURCE_FIGURES(PUT_FIGURE)
    put_number(figures, "native_bytes", resources_native_bytes(&dump->resources));
}

void put_resource_series(json_t *answer, const summary *recording) {
    bool has_any = false;
    for (size_t i = 0; i < recording->dumps.count; i++) has_any |= recording->dumps.items[i].has_resources;
    if (!has_any) return;
    json_t *series = put_object(answer, "resources");
#define BEGIN_SERIES(name) put_array(series, #name);
    RESOURCE_FIGURES(BEGIN_SERIES)
    json_t *native = put_array(series, "native_bytes");
    for (size_t i = 0; i < recording->dumps.count; i++) {
        const hl_resources *figures = &recording->dumps.items[i].resources;
#define APPEND_FIGURE(name) append_number(json_object_get(series, #name), figures->name);
        RESOURCE_FIGURES(APPEND_FIGURE)
        append_number(native, resources_native_bytes(figures));
    }
}
