/* Cuts an answer down to what an assistant can read, and says how to get the rest. */
#ifndef CLI_MCP_PAGING_H
#define CLI_MCP_PAGING_H

#include "query/question.h"

enum { USUAL_ROWS = 10, MOST_ROWS = 100000, USUAL_ANSWER_BYTES = 12000, LEAST_ANSWER_BYTES = 2000 };

typedef struct paging {
    const char *keys; /* as a question's `paged` */
    uint64_t offset;
    uint64_t unskipped; /* rows before the offset that the answer still has */
    uint64_t top;       /* the answer has one more if there is a next page */
    uint64_t most_bytes;
} paging;

/* Null unless the question passes over rows by itself. */
const char *offset_parameter_of(const question *asked);

/* It adds `next` if there is a next page, and a line to `notes` for each other list or text that it cuts. */
void paging_apply(paging wanted, json_t *answer, json_t *notes);

#endif
