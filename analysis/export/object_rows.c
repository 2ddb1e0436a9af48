#include "analysis/export/rows.h"
#include "base/containers/id_index.h"
#include "base/os/bulk.h"
#include "format/events/hub.h"

typedef struct object_row {
    uint64_t bytes;
    uint32_t type;
    uint32_t born;
    uint32_t last_seen;
    uint32_t frame;
} object_row;

typedef struct object_lives {
    id_set ids;
    uint64_t count;
    id_index index;
    object_row *rows;
    uint32_t dump;
} object_lives;

static hl_flow note_id(void *context, const hl_object *event) {
    object_lives *self = context;
    self->count += id_set_add(&self->ids, event->id);
    return HL_CONTINUE;
}

static hl_flow on_dump_begin(void *context, const hl_dump *event) {
    ((object_lives *)context)->dump = event->number;
    return HL_CONTINUE;
}

static hl_flow on_object(void *context, const hl_object *event) {
    object_lives *self = context;
    object_row *row = &self->rows[id_index_find(&self->index, event->id)];
    *row = (object_row){event->size, event->type->number, row->born ? row->born : self->dump, self->dump,
                        row->frame};
    return HL_CONTINUE;
}

static hl_flow on_allocation(void *context, const hl_allocation *event) {
    object_lives *self = context;
    self->rows[id_index_find(&self->index, event->object)].frame = event->site->number;
    return HL_CONTINUE;
}

bool rows_of_objects(const source *recording, const row_sink *sink, hl_error *error) {
    object_lives self = {0};
    uint32_t last = source_dump_count(recording);
    hl_listener counter = {
        .struct_size = sizeof counter, .context = &self, .new_obj = note_id, .surv_obj = note_id};
    hl_listener filler = {.struct_size = sizeof filler,
                          .context = &self,
                          .dump_begin = on_dump_begin,
                          .new_obj = on_object,
                          .surv_obj = on_object,
                          .allocation = on_allocation};
    bool ok = source_play(recording, 1, last, &counter, error) &&
              (self.count < UINT32_MAX ||
               fail(error, HL_OVER_LIMIT,
                    "a table may have at most 2^32 objects; record fewer dumps in one file")) &&
              (id_index_build(&self.index, &self.ids) || fail_memory(error)) &&
              BULK(self.rows, self.count + 1, error) && source_play(recording, 1, last, &filler, error);
    for (uint32_t number = 1; ok && number <= self.count; number++) {
        const object_row *row = &self.rows[number];
        ok = PUT_ROW(sink, TABLE_OBJECTS, number_cell(id_index_id(&self.index, number)),
                     number_cell(row->type), number_cell(row->bytes), number_cell(row->born),
                     number_cell(row->last_seen), id_cell(row->last_seen < last ? row->last_seen + 1 : 0),
                     id_cell(row->frame));
    }
    id_set_free(&self.ids);
    id_index_free(&self.index);
    bulk_free(self.rows);
    return ok;
}
