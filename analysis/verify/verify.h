/* Checks that a recording's events agree with each other. The parser has checked its bytes. */
#ifndef ANALYSIS_VERIFY_H
#define ANALYSIS_VERIFY_H

#include "base/containers/id_set.h"
#include "base/text/error.h"
#include "format/census.h"

#include <heaplapse/listener.h>

enum { KNOWN_PAGES = 1 << 14 };

/* Zeroed to begin with. It needs about three bits for each id that the recording has used. */
typedef struct verifier {
    hl_error fault; /* set when it stops the parser */
    uint64_t events;
    uint32_t dumps;
    uint32_t number; /* of the latest dump that has begun */

    id_set ever;
    id_set previous;
    id_set current;
    uint32_t page_hints[KNOWN_PAGES]; /* by the low bits of its key, where a page of `current` may lie */
    ARRAY(uint64_t) page_keys;        /* by position */
    uint32_t full_pages[KNOWN_PAGES]; /* likewise the key of a page that has all its ids, or 0 */
    id_set buffers;
    census census;
    bool census_is_closed;
    size_t class_totals;
    hl_dump_end sums;
    hl_class_calls calls_due; /* what the frames that follow must still add up to */
} verifier;

/* For hl_parser_read_*, which delivers only whole dumps, with every dump selected. */
hl_listener verifier_listener(verifier *checker);
void verifier_free(verifier *checker);

#endif
