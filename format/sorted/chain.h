/* A whole dump and the changes that have followed it, each a layer. No graph is ever built from them. A
 * dump's list is a table of pieces, each a run of the entries that some layer has stored. */
#ifndef FORMAT_SORTED_CHAIN_H
#define FORMAT_SORTED_CHAIN_H

#include "format/sorted/entry.h"

enum { CHAIN_MAX_LAYERS = 128, CHAIN_MAX_PIECES = 1 << 26, PIECE_MAX_ENTRIES = 1 << 18 };
#define LAYER_MAX_ENTRIES (UINT64_C(1) << 36)

/* A chain keeps sections of these kinds. The first two are those of the lists. */
enum { KEPT_EDITS = LIST_COUNT, KEPT_ENDS, KEPT_KINDS };

enum { EDIT_KEPT, EDIT_DROPPED, EDIT_ADDED, EDIT_COLUMNS };

typedef struct kept_section {
    section_header header;
    uint64_t offset;
    uint8_t *stored; /* null if it is in the file */
} kept_section;

typedef struct chain_layer {
    size_t ends[KEPT_KINDS]; /* of its sections */
} chain_layer;

typedef struct chain_piece {
    uint64_t first : 37;
    uint64_t count : 20;
    uint64_t layer : 7;
} chain_piece;

static inline chain_piece piece_of(uint64_t layer, uint64_t first, uint64_t count) {
    return (chain_piece){first & (2 * LAYER_MAX_ENTRIES - 1), count & (2 * PIECE_MAX_ENTRIES - 1),
                         layer & (CHAIN_MAX_LAYERS - 1)};
}

typedef ARRAY(chain_piece) piece_table;

/* Set `fd`, to -1 if it must keep copies of the sections, and zero the rest. */
typedef struct chain {
    int fd;
    ARRAY(kept_section) sections[KEPT_KINDS];
    ARRAY(chain_layer) layers; /* none if the latest dump is not sorted, or has no whole dump under it */
    bool has_new_layer;        /* in the dump under way */
    piece_table pieces[LIST_COUNT];
    size_t resolved_layers;
} chain;

/* Takes every section, in the file's order. `stored` is needed only without a file. */
bool chain_note(chain *self, const section_header *header, uint64_t offset, const uint8_t *stored,
                hl_error *error);

/* Of the sections that it may still read; UINT64_MAX if there are none. */
uint64_t chain_first_offset(const chain *self);

/* Brings the pieces up to the top layer. */
bool chain_resolve(chain *self, hl_error *error);
void chain_forget_pieces(chain *self);

/* It may be used again afterwards. */
void chain_clear(chain *self);

/* Zeroed to begin with. */
typedef struct section_loader {
    ZSTD_DCtx *zstd;
    buffer stored;
} section_loader;

/* Reads, checks and unpacks one. Any number of threads may, each with a loader of its own. */
bool chain_load(const chain *self, const kept_section *section, section_loader *loader, buffer *raw,
                hl_error *error);
void section_loader_free(section_loader *loader);

static inline size_t chain_first_section(const chain *self, size_t layer, int kind) {
    return layer > 0 ? self->layers.items[layer - 1].ends[kind] : 0;
}

static inline size_t chain_section_count(const chain *self, size_t layer, int kind) {
    return self->layers.items[layer].ends[kind] - chain_first_section(self, layer, kind);
}

#endif
