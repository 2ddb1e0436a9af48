#include "format/sorted/chain.h"

#include <string.h>
#include <unistd.h>

static void drop_sections(chain *self, int kind, size_t first, size_t end) {
    kept_section *all = self->sections[kind].items;
    if (first == end) return;
    for (size_t i = first; i < end; i++) free(all[i].stored);
    memmove(all + first, all + end, (self->sections[kind].count - end) * sizeof *all);
    self->sections[kind].count -= end - first;
}

void chain_forget_pieces(chain *self) {
    for (int list = 0; list < LIST_COUNT; list++) array_free(&self->pieces[list]);
    self->resolved_layers = 0;
}

static void drop_layers(chain *self) {
    for (int kind = 0; kind < KEPT_KINDS; kind++)
        drop_sections(self, kind, 0, chain_first_section(self, self->layers.count, kind));
    self->layers.count = 0;
    chain_forget_pieces(self);
}

static void drop_unfinished(chain *self) {
    for (int kind = 0; kind < KEPT_KINDS; kind++)
        drop_sections(self, kind, chain_first_section(self, self->layers.count, kind),
                      self->sections[kind].count);
    self->has_new_layer = false;
}

void chain_clear(chain *self) {
    drop_unfinished(self);
    drop_layers(self);
    for (int kind = 0; kind < KEPT_KINDS; kind++) array_free(&self->sections[kind]);
    array_free(&self->layers);
}

static bool keep(chain *self, kept_section section, const uint8_t *stored, hl_error *error) {
    size_t size = section.header.stored_size;
    int kind = section.header.kind - SECTION_OBJECTS;
    if (self->has_new_layer)
        return fail(error, HL_DAMAGED, "a section of a dump's graph follows the end of that graph");
    if (section.header.raw_size > ENTRIES_MAX_RAW)
        return fail(error, HL_OVER_LIMIT, "a section of a sorted dump claims more than the limit of %d MiB",
                    ENTRIES_MAX_RAW >> 20);
    if (!array_reserve(&self->sections[kind], self->sections[kind].count + 1) ||
        (self->fd < 0 && !(section.stored = malloc(size + 1))))
        return fail_memory(error);
    if (section.stored) memcpy(section.stored, stored, size);
    self->sections[kind].items[self->sections[kind].count++] = section;
    return true;
}

static bool add_layer(chain *self, bool is_whole, hl_error *error) {
    if (is_whole) drop_layers(self);
    if (!is_whole && self->layers.count == 0)
        return fail(error, HL_DAMAGED, "a dump has changes to a dump that is missing");
    if (self->layers.count == CHAIN_MAX_LAYERS)
        return fail(error, HL_OVER_LIMIT, "more than %d dumps in a row have only changes",
                    CHAIN_MAX_LAYERS - 1);
    chain_layer layer;
    for (int kind = 0; kind < KEPT_KINDS; kind++) layer.ends[kind] = self->sections[kind].count;
    self->has_new_layer = true;
    return array_push(&self->layers, layer) || fail_memory(error);
}

bool chain_note(chain *self, const section_header *header, uint64_t offset, const uint8_t *stored,
                hl_error *error) {
    if (section_is_sorted(header) && !keep(self, (kept_section){*header, offset, NULL}, stored, error))
        return false;
    if (header->kind == SECTION_GRAPH_END)
        return add_layer(self, !(header->flags & SECTION_OF_CHANGES), error);
    if (header->kind == SECTION_DUMP_END || header->kind == SECTION_DUMP_ABANDONED) {
        if (self->has_new_layer != (header->kind == SECTION_DUMP_END)) drop_layers(self);
        drop_unfinished(self);
    }
    return true;
}

bool chain_load(const chain *self, const kept_section *section, section_loader *loader, buffer *raw,
                hl_error *error) {
    size_t size = section->header.stored_size;
    const uint8_t *stored = section->stored;
    if (!loader->zstd && !(loader->zstd = ZSTD_createDCtx())) return fail_memory(error);
    if (!stored) {
        if (!buffer_reserve(&loader->stored, size + 1)) return fail_memory(error);
        if (pread(self->fd, loader->stored.bytes, size, (off_t)(section->offset + SECTION_HEADER_SIZE)) !=
            (ssize_t)size)
            return fail(error, HL_IO_ERROR,
                        "the file was cut or became unreadable while it was read; ask again");
        stored = loader->stored.bytes;
    }
    return section_check(&section->header, stored, error) &&
           section_unpack(&section->header, stored, loader->zstd, raw, error);
}

uint64_t chain_first_offset(const chain *self) {
    uint64_t first = UINT64_MAX;
    for (int kind = 0; kind < KEPT_KINDS; kind++) {
        if (self->sections[kind].count > 0 && self->sections[kind].items[0].offset < first)
            first = self->sections[kind].items[0].offset;
    }
    return first;
}

void section_loader_free(section_loader *loader) {
    ZSTD_freeDCtx(loader->zstd);
    buffer_free(&loader->stored);
}
