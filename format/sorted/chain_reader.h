/* Reads the entries that a chain's pieces name. It holds one section of each layer. */
#ifndef FORMAT_SORTED_CHAIN_READER_H
#define FORMAT_SORTED_CHAIN_READER_H

#include "format/events/hub.h"
#include "format/sorted/chain.h"
#include "format/sorted/entry_decoder.h"

typedef struct layer_reader {
    entry_decoder decoder;
    uint64_t next; /* among the layer's entries */
    uint64_t end;  /* of the section that it holds */
} layer_reader;

/* Set the first group and zero the rest. Any number may read one chain at once. */
typedef struct chain_reader {
    const chain *of;
    const catalog *known; /* or null */

    entry_list list;
    const chain_piece *next_piece;
    const chain_piece *end_piece;
    chain_piece rest; /* of the piece that it is in */

    /* The run: so many entries may be taken from this layer now. */
    layer_reader *layer;
    uint32_t left;

    section_loader loader;
    layer_reader layers[CHAIN_MAX_LAYERS];
} chain_reader;

void chain_reader_start(chain_reader *reader, entry_list list, const chain_piece *pieces, size_t count);

/* Once the run is used up. False after the last, and also with the error set. */
bool chain_reader_next_run(chain_reader *reader, hl_error *error);
void chain_reader_free(chain_reader *reader);

/* Notifies the listeners of the entries in these pieces. */
bool chain_reader_play(chain_reader *reader, entry_list list, const chain_piece *pieces, size_t count,
                       const hub *listeners, hl_error *error);

/* Notifies them of the top layer's dump, and decodes only what they ask for. */
bool chain_play(chain *self, const catalog *known, const hub *listeners, hl_error *error);

#endif
