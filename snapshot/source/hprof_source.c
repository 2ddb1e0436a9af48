#include "snapshot/source/hprof_source.h"

#include "base/os/bulk.h"
#include "snapshot/cache/stamp.h"

#include <errno.h>
#include <sys/stat.h>

enum { OUTLINE_FACTS, OUTLINE_RECORDING, OUTLINE_ADDRESSES };

static bool goes_on(const void *recording, hl_error *error) {
    return source_goes_on(recording, 1, error);
}

static bool index_file(const source *recording, hl_error *error) {
    hprof_source *self = recording->hprof;
    input watched = *recording->file;
    watched.watch = (read_watch){goes_on, recording};
    if (!self->is_indexed && error->status == HL_OK &&
        (self->bytes.start || input_map_hprof(&watched, &self->bytes, error))) {
        self->is_indexed = true;
        hprof_heap_open(&self->heap, &self->bytes, error);
    }
    return error->status == HL_OK;
}

size_t hprof_source_begin_parts(const source *recording, hl_error *error) {
    hprof_source *self = recording->hprof;
    if (!index_file(recording, error)) return 0;
    if (self->facts.objects != self->heap.index.addresses.count ||
        self->heap.classes.numbered.count != source_class_count(recording))
        return fail(error, HL_IO_ERROR, "the file changed while it was read; ask again");
    hprof_index_keep_only_parts(&self->heap.index);
    hprof_release(&self->bytes);
    return self->heap.index.parts.count;
}

void hprof_source_end_parts(const source *recording) {
    hprof_source *self = recording->hprof;
    if (self->is_indexed && (self->heap.index.objects || self->heap.index.parts.count == 0)) {
        hprof_heap_close(&self->heap);
        self->is_indexed = false;
    }
    hprof_release(&self->bytes);
}

static bool append(column *to, const void *bytes, size_t size, hl_error *error) {
    to->items = bulk_grown(to->items, to->bytes + size, error);
    if (error->status != HL_OK) return false;
    memcpy((char *)to->items + to->bytes, bytes, size);
    to->bytes += size;
    return true;
}

static int append_to_outline(void *outline, const void *bytes, size_t size) {
    return append(outline, bytes, size, &(hl_error){0}) ? 0 : ENOMEM;
}

static bool make_outline(source *recording, hl_error *error) {
    hprof_source *self = recording->hprof;
    column *columns = self->outline.columns;
    const hprof_index *index = &self->heap.index;
    if (!index_file(recording, error)) return false;
    hl_writer *writer = hl_writer_create(append_to_outline, &columns[OUTLINE_RECORDING]);
    hub listeners = {0};
    if (!writer || hub_add(&listeners, hl_writer_listener(writer)) != HL_OK) {
        (void)fail_memory(error);
    } else if (!hprof_deliver_outline(&self->heap, &listeners, error) && error->status == HL_STOPPED) {
        *error = *hl_writer_error(writer);
    }
    hub_free(&listeners);
    hl_writer_free(writer);
    const class_list *classes = &self->heap.classes;
    hprof_facts facts = {index->addresses.count, index->address_shift, index->is_whole,
                         classes->filler ? classes->primitive_arrays[HL_INT]->described.number : 0,
                         classes->filler ? classes->filler->described.number : 0};
    bool ok = append(&columns[OUTLINE_FACTS], &facts, sizeof facts, error) &&
              append(&columns[OUTLINE_ADDRESSES], index->addresses.pages,
                     index->addresses.page_count * sizeof(index_page), error);
    if (ok) column_set_store(&self->outline);
    return ok;
}

bool hprof_source_open(source *recording, hl_error *error) {
    hprof_source *self = recording->hprof = calloc(1, sizeof *self);
    if (!self) return fail_memory(error);
    int fd = recording->file->fd;
    hash128 stamp = stamp_of(fd).value;
    struct stat file = {0};
    if (fstat(fd, &file) != 0 ||
        (recording->store && !cache_hash_file(recording->store, &self->key, fd, (uint64_t)file.st_size)))
        recording->store = NULL;
    if (recording->store) {
        recording->store->guarded_fd = fd;
        recording->store->guarded_stamp = stamp;
    }
    if (!column_set_load(&self->outline, recording->store, self->key, "outline", NO_HASH) &&
        !make_outline(recording, error))
        return false;
    self->facts = *(const hprof_facts *)self->outline.columns[OUTLINE_FACTS].items;
    if (!self->facts.is_whole) hprof_tell_cut(self->facts.objects, &recording->ending);
    if (hl_parser_feed(recording->parser, hprof_source_outline(self),
                       self->outline.columns[OUTLINE_RECORDING].bytes) != HL_OK)
        return true;
    hl_dump_end *totals = &recording->summary.dumps.items[0].end;
    totals->counts.objects = totals->counts.born = self->facts.objects;
    totals->file_bytes = (uint64_t)file.st_size;
    return true;
}

void hprof_source_close(hprof_source *self) {
    if (!self) return;
    if (self->is_indexed) hprof_heap_close(&self->heap);
    input_unmap_hprof(&self->bytes);
    column_set_free(&self->outline);
    free(self->class_totals);
    free(self);
}

const uint8_t *hprof_source_outline(const hprof_source *self) {
    return self->outline.columns[OUTLINE_RECORDING].items;
}

uint64_t hprof_source_address(const hprof_source *self, hl_id id) {
    const column *pages = &self->outline.columns[OUTLINE_ADDRESSES];
    id_index addresses = {.pages = pages->items, .page_count = pages->bytes / sizeof(index_page)};
    return id - 1 < self->facts.objects ? id_index_id(&addresses, (uint32_t)id) << self->facts.address_shift
                                        : 0;
}

bool hprof_source_play(const source *recording, const hub *listeners, hl_error *error) {
    const hprof_source *self = recording->hprof;
    hl_error fault = {0};
    if (hub_wants_graph(listeners) || hub_wants_values(listeners)) {
        size_t count = hprof_source_begin_parts(recording, &fault);
        hprof_reading wanted = {HPROF_ARRAY_ELEMENTS, NULL};
        for (size_t part = 0;
             part < count && hprof_deliver_part(&self->heap, part, wanted, listeners, &fault);)
            part++;
        hprof_source_end_parts(recording);
    }
    if (fault.status != HL_OK && fault.status != HL_STOPPED) *error = fault;
    bool ok = fault.status == HL_OK;
    for (uint32_t number = 1; ok && self->class_totals && number <= source_class_count(recording); number++) {
        hl_class_total total = {source_class(recording, number), self->class_totals[number]};
        ok = total.counts.objects == 0 || hub_class_total(listeners, &total);
    }
    return ok || fail_memory(error);
}
