/* Applies a layer's edits to the pieces of the dump before it. */
#include "format/columns.h"
#include "format/sorted/chain.h"
#include "format/sorted/entry_decoder.h"

typedef struct editor {
    const piece_table *old;
    size_t at;
    uint64_t used; /* of the old piece at that place */
    size_t layer;
    uint64_t added;
    uint64_t stored; /* by the layer */
    piece_table fresh;
    hl_error *error;
} editor;

static inline bool append(editor *self, chain_piece next) {
    chain_piece *last = self->fresh.count ? &self->fresh.items[self->fresh.count - 1] : NULL;
    if (last && last->layer == next.layer && (uint64_t)last->first + last->count == next.first &&
        last->count + next.count <= PIECE_MAX_ENTRIES) {
        *last = piece_of(last->layer, last->first, (uint64_t)last->count + next.count);
        return true;
    }
    if (self->fresh.count == CHAIN_MAX_PIECES)
        return fail(self->error, HL_OVER_LIMIT, "a dump is in more than the limit of %d pieces",
                    CHAIN_MAX_PIECES);
    return array_push(&self->fresh, next) || fail_memory(self->error);
}

static bool pass_old(editor *self, uint64_t count, bool keeps) {
    while (count > 0) {
        if (self->at == self->old->count) return fail_sorted_dump(self->error);
        chain_piece old = self->old->items[self->at];
        uint64_t taken = old.count - self->used < count ? old.count - self->used : count;
        if (keeps && !append(self, piece_of(old.layer, old.first + self->used, taken))) return false;
        count -= taken;
        self->used = (self->used + taken) % old.count;
        self->at += self->used == 0;
    }
    return true;
}

static bool add_new(editor *self, uint64_t count) {
    if (count > self->stored - self->added) return fail_sorted_dump(self->error);
    for (uint64_t end = self->added + count; self->added < end;) {
        uint64_t taken = end - self->added < PIECE_MAX_ENTRIES ? end - self->added : PIECE_MAX_ENTRIES;
        if (!append(self, piece_of(self->layer, self->added, taken))) return false;
        self->added += taken;
    }
    return true;
}

static bool apply_edits(editor *editors, cursor section) {
    editor *self = &editors[cursor_at_most(&section, LIST_COUNT - 1)];
    cursor columns[EDIT_COLUMNS];
    if (!columns_take(&section, columns, EDIT_COLUMNS)) return fail_sorted_dump(self->error);
    while (cursor_left(&columns[EDIT_KEPT]) > 0) {
        if (!pass_old(self, cursor_varint(&columns[EDIT_KEPT]), true) ||
            !pass_old(self, cursor_varint(&columns[EDIT_DROPPED]), false) ||
            !add_new(self, cursor_varint(&columns[EDIT_ADDED])))
            return false;
    }
    for (int i = 0; i < EDIT_COLUMNS; i++) {
        if (columns[i].failed || cursor_left(&columns[i]) > 0) return fail_sorted_dump(self->error);
    }
    return true;
}

static bool take_counts(editor *editors, const chain *self, size_t layer, cursor end) {
    for (int list = 0; list < LIST_COUNT; list++) {
        uint64_t count = editors[list].stored = cursor_at_most(&end, LAYER_MAX_ENTRIES);
        if (end.failed ||
            (count + SECTION_ENTRIES - 1) / SECTION_ENTRIES != chain_section_count(self, layer, list))
            return fail_sorted_dump(editors->error);
        if (layer == 0 && !add_new(&editors[list], count)) return false;
    }
    return true;
}

static bool apply_layer(chain *self, size_t layer, section_loader *loader, buffer *raw, hl_error *error) {
    editor editors[LIST_COUNT];
    for (int list = 0; list < LIST_COUNT; list++)
        editors[list] = (editor){.old = &self->pieces[list], .layer = layer, .error = error};
    bool ok = chain_load(self, &self->sections[KEPT_ENDS].items[layer], loader, raw, error) &&
              take_counts(editors, self, layer, cursor_over(raw->bytes, raw->size));
    for (size_t at = chain_first_section(self, layer, KEPT_EDITS);
         ok && at < self->layers.items[layer].ends[KEPT_EDITS]; at++)
        ok = chain_load(self, &self->sections[KEPT_EDITS].items[at], loader, raw, error) &&
             apply_edits(editors, cursor_over(raw->bytes, raw->size));
    for (int list = 0; list < LIST_COUNT; list++) {
        const editor *each = &editors[list];
        ok = ok && ((each->at == each->old->count && each->added == each->stored) || fail_sorted_dump(error));
        array_free(&self->pieces[list]);
        self->pieces[list] = each->fresh;
    }
    return ok;
}

bool chain_resolve(chain *self, hl_error *error) {
    section_loader loader = {0};
    buffer raw = {0};
    bool ok = true;
    while (ok && self->resolved_layers < self->layers.count)
        ok = apply_layer(self, self->resolved_layers++, &loader, &raw, error);
    if (!ok) chain_forget_pieces(self);
    section_loader_free(&loader);
    buffer_free(&raw);
    return ok;
}
