/* Counts, durations and sizes as people write them. The JVM sets a locale, so nothing here depends on one. */
#ifndef BASE_TEXT_QUANTITY_H
#define BASE_TEXT_QUANTITY_H

#include <stdbool.h>
#include <stdint.h>

bool parse_count(const char *text, uint64_t *count);
bool parse_duration(const char *text, uint64_t *ns); /* 300ms, 1.5s, 5m, 2h, 1d; only 0 needs no unit */
bool parse_size(const char *text, uint64_t *bytes);  /* 4096, 512k, 100MB, 1.5GiB: powers of 1024 */

enum { WHOLE_SHARE = 100000 };
bool parse_percentage(const char *text, uint64_t *share); /* 10%, 0.5%: in parts of WHOLE_SHARE */

/* The position of the text among words joined by |. */
bool parse_choice(const char *words, const char *text, uint64_t *position);

typedef struct short_text {
    char text[32];
} short_text;

short_text size_text(uint64_t bytes);    /* 12.3 MiB */
short_text duration_text(uint64_t ns);   /* 4.5 s */
short_text grouped_text(uint64_t count); /* 1,234,567 */

#endif
