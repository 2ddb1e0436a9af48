#include "analysis/export/hprof_export.h"

#include "analysis/export/hprof_parts.h"

bool hprof_export(const source *recording, uint32_t dump, hl_sink sink, void *context, hl_error *error) {
    static void (*const parts[])(hprof_exporter *) = {export_class_names, export_traces, export_classes,
                                                      export_objects, export_roots};
    hprof_exporter self = {.out = {.sink = sink, .context = context, .error = error},
                           .classes = calloc(source_class_count(recording) + 1, sizeof(exported_class))};
    snapshot columns = snapshot_of(recording, dump);
    self.heap = &columns.heap;
    if ((self.classes || fail_memory(error)) && (self.values = snapshot_values(&columns, error))) {
        hprof_put_header(&self.out, source_dump(recording, dump)->begin.time_ms);
        for (size_t i = 0; i < COUNT_OF(parts) && error->status == HL_OK; i++) parts[i](&self);
    }
    for (size_t number = 1; self.classes && number <= source_class_count(recording); number++) {
        free(self.classes[number].places);
        array_free(&self.classes[number].added);
    }
    free(self.classes);
    id_map_free(&self.thread_serials);
    array_free(&self.frames);
    array_free(&self.orphans);
    array_free(&self.threads);
    snapshot_close(&columns);
    return hprof_finish(&self.out);
}
