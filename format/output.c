#include "format/output.h"

#include <string.h>

enum { COMPRESSION_LEVEL = 3, VALUES_COMPRESSION_LEVEL = 1 };

static bool may_grow(void *context, uint64_t bytes) {
    const section_output *out = context;
    return out->store.may_hold(out->store.context, bytes + out->tail.capacity);
}

bool output_begin(section_output *out, output_store store, unsigned major, hl_error *error) {
    *out = (section_output){store,
                            major,
                            error,
                            ZSTD_createCCtx(),
                            .at.layers.fd = store.fd,
                            .graph = {.may_grow = may_grow, .context = out}};
    return out->zstd || fail_memory(error);
}

void output_end(section_output *out) {
    output_drop_dump(out);
    ZSTD_freeCCtx(out->zstd);
    chain_clear(&out->at.layers);
    buffer_free(&out->packed);
    buffer_free(&out->definitions);
}

bool fail_to_write(hl_error *error, int problem) {
    return fail(error, HL_IO_ERROR, "cannot write the file: %s", strerror(problem));
}

static bool store_bytes(section_output *out, const uint8_t *bytes, size_t size) {
    int problem = size > 0 ? out->store.sink(out->store.context, bytes, size) : 0;
    out->at.offset += size;
    return problem == 0 || fail_to_write(out->error, problem);
}

static bool store_file_header(section_output *out) {
    buffer header = {0};
    file_header_put(&header, out->major);
    bool ok = header.failed ? fail_memory(out->error) : store_bytes(out, header.bytes, header.size);
    buffer_free(&header);
    return ok;
}

/* Those from `first` on. They get their numbers here. */
static bool store_sections(section_output *out, buffer *sections, size_t first) {
    output_position *at = &out->at;
    for (size_t next = first; next < sections->size;) {
        section_header header = section_renumber(sections->bytes + next, at->sequence++);
        if (!chain_note(&at->layers, &header, at->offset + next - first,
                        sections->bytes + next + SECTION_HEADER_SIZE, out->error))
            return false;
        next += SECTION_HEADER_SIZE + header.stored_size;
    }
    return first == sections->size || store_bytes(out, sections->bytes + first, sections->size - first);
}

/* All or nothing. */
static bool append(section_output *out, buffer *sections, bool is_closing, hl_error *refusal) {
    const output_store *store = &out->store;
    bool is_empty = out->at.offset == 0;
    size_t waiting = is_closing && !is_empty ? 0 : out->definitions.size - out->stored_definitions;
    uint64_t bytes = (is_empty ? FILE_HEADER_SIZE : 0) + waiting + sections->size;
    bool ok = true;
    if (refusal->status == HL_OK &&
        (!store->has_room || store->has_room(store->context, bytes, is_closing || is_empty, refusal))) {
        ok = (!is_empty || store_file_header(out)) &&
             (waiting == 0 || store_sections(out, &out->definitions, out->stored_definitions)) &&
             store_sections(out, sections, 0);
        out->stored_definitions += waiting;
    }
    sections->size = 0;
    return ok;
}

static bool append_to_dump(section_output *out, buffer *sections) {
    bool ok = append(out, sections, false, &out->refusal);
    out->is_begun_in_file |= out->refusal.status == HL_OK;
    return ok;
}

static bool pack(section_output *out, buffer *into, section_kind kind, uint32_t dump, const buffer *parts,
                 size_t part_count) {
    section_header header = {.kind = (uint16_t)kind,
                             .flags = kind == SECTION_CALLS || kind == SECTION_VALUES ? 0 : SECTION_REQUIRED,
                             .dump = dump};
    size_t before = into->size;
    ZSTD_CCtx_setParameter(out->zstd, ZSTD_c_compressionLevel,
                           kind == SECTION_VALUES ? VALUES_COMPRESSION_LEVEL : COMPRESSION_LEVEL);
    bool ok = section_put(into, out->zstd, header, parts, part_count, out->error);
    out->dump_bytes += into->size - before;
    return ok;
}

bool output_put(section_output *out, section_kind kind, uint32_t dump, const buffer *parts,
                size_t part_count) {
    bool is_of_dump = out->is_in_dump && dump != 0;
    if (is_of_dump && out->is_holding)
        return pack(out, out->head.size == 0 ? &out->head : &out->tail, kind, dump, parts, part_count);
    if (!pack(out, &out->packed, kind, dump, parts, part_count)) return false;
    if (is_of_dump) return append_to_dump(out, &out->packed);
    bool is_closing = kind == SECTION_END || (kind == SECTION_DUMP_ABANDONED && out->is_begun_in_file);
    if (kind == SECTION_DUMP_ABANDONED) out->is_begun_in_file = false;
    return append(out, &out->packed, is_closing, &(hl_error){0});
}

bool output_define(section_output *out, const buffer *records) {
    if (out->major == 1) return output_put(out, SECTION_CATALOG, 0, records, 1);
    return pack(out, &out->definitions, SECTION_CATALOG, 0, records, 1) &&
           append(out, &out->packed, false, &(hl_error){0});
}

void output_begin_dump(section_output *out) {
    out->is_in_dump = true;
    out->is_holding = out->major > 1;
    out->is_begun_in_file = false;
}

bool output_may_hold(section_output *out) {
    return may_grow(out, sorter_bytes(&out->graph));
}

bool output_spill(section_output *out, const entry_sink *sink, bool (*flush)(void *context)) {
    out->is_holding = false;
    bool ok = append_to_dump(out, &out->head) &&
              (sorter_play(&out->graph, sink) || fail_memory(out->error)) && flush(sink->context) &&
              append_to_dump(out, &out->tail);
    sorter_clear(&out->graph);
    buffer_free(&out->tail);
    return ok;
}

static uint64_t less(uint64_t amount, uint64_t spent) {
    return amount > spent ? amount - spent : 0;
}

/* What the next changes may cost before a whole dump is due. Reading any dump then takes at most about twice
 * as long as reading a whole one. An edit makes at most two pieces. */
static layer_cost allowance(const section_output *out, size_t *most_layers) {
    enum {
        USUAL_LAYERS = 64,
        FREE_ENTRIES = 1 << 20,
        FREE_EDITS = 1 << 18,
        MOST_EDITS = CHAIN_MAX_PIECES / 4
    };
    const layer_cost *whole = &out->at.whole;
    layer_cost most = {whole->bytes, FREE_ENTRIES + whole->entries / 2, FREE_EDITS + whole->entries / 16};
    bool is_cheap = whole->bytes <= out->store.cheap_whole_bytes;
    *most_layers = is_cheap ? USUAL_LAYERS : CHAIN_MAX_LAYERS;
    if (!is_cheap) most = (layer_cost){UINT64_MAX, UINT64_MAX, UINT64_MAX};
    const layer_cost *spent = &out->at.changes;
    return (layer_cost){less(most.bytes, spent->bytes), less(most.entries, spent->entries),
                        less(most.edits < MOST_EDITS ? most.edits : MOST_EDITS, spent->edits)};
}

bool output_pack_graph(section_output *out, uint32_t dump) {
    size_t most_layers = 0;
    size_t layers = out->at.layers.layers.count;
    layer_order order = {&out->graph, dump, &out->at.layers, allowance(out, &most_layers), out->zstd};
    ZSTD_CCtx_setParameter(out->zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    out->is_whole =
        layers == 0 || layers >= most_layers || !layer_write(&out->head, &order, &out->cost, &(hl_error){0});
    order.base = NULL;
    order.most = (layer_cost){UINT64_MAX, UINT64_MAX, UINT64_MAX};
    out->head.failed = false;
    if (out->is_whole && !layer_write(&out->head, &order, &out->cost, &(hl_error){0})) return false;
    out->dump_bytes += out->cost.bytes;
    sorter_clear(&out->graph);
    return true;
}

static void note_cost(output_position *at, layer_cost cost, bool is_whole) {
    if (is_whole) at->whole = cost;
    at->changes = is_whole ? (layer_cost){0}
                           : (layer_cost){at->changes.bytes + cost.bytes, at->changes.entries + cost.entries,
                                          at->changes.edits + cost.edits};
}

bool output_finish_dump(section_output *out) {
    if (out->is_holding) {
        buffer_put(&out->head, out->tail.bytes, out->tail.size);
        if (!(out->head.failed ? fail_memory(out->error) : append_to_dump(out, &out->head))) return false;
        if (out->refusal.status == HL_OK) note_cost(&out->at, out->cost, out->is_whole);
    }
    if (out->refusal.status != HL_OK) return true;
    out->is_begun_in_file = false;
    output_drop_dump(out);
    return true;
}

void output_drop_dump(section_output *out) {
    out->is_in_dump = out->is_holding = false;
    out->refusal = (hl_error){0};
    sorter_clear(&out->graph);
    buffer_free(&out->head);
    buffer_free(&out->tail);
}

bool output_restart(section_output *out, int fd) {
    chain_clear(&out->at.layers);
    out->at = (output_position){.layers.fd = fd};
    out->stored_definitions = 0;
    return append(out, &out->packed, false, &(hl_error){0});
}

void output_take_over(section_output *out, section_output *copy) {
    chain_clear(&out->at.layers);
    out->at = copy->at;
    copy->at = (output_position){0};
}
