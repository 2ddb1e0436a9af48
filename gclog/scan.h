/* Takes the pieces of a log line. Each `take` moves past what it has read, and leaves all alone if that is
 * not there. */
#ifndef GCLOG_SCAN_H
#define GCLOG_SCAN_H

#include "gclog/event.h"

#include <stddef.h>
#include <string.h>

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline const char *after_spaces(const char *at) {
    while (*at == ' ' || *at == '\t') at++;
    return at;
}

static inline bool take(const char **at, const char *word) {
    size_t length = 0;
    for (; word[length]; length++) {
        if ((*at)[length] != word[length]) return false;
    }
    *at += length;
    return true;
}

static inline bool begins(const char *at, const char *word) {
    return take(&at, word);
}

/* The words are joined by |. */
bool begins_with_any(const char *at, const char *words);

/* With a decimal point or comma. */
bool take_number(const char **at, double *value);

/* 2026-12-25T09:30:00.123+0100 */
bool take_date(const char **at, double *wall);

/* 1.5ms, 1.5 ms, 0.2s or 0.2 secs */
bool take_duration(const char **at, double *ns);

/* 12M or 1.5G, and what brackets add to it: 12M(40%), 12M(64M). The last gives `capacity`. */
bool take_size(const char **at, double *bytes, double *capacity);

/* 24M->11M(256M) */
bool take_heap(const char **at, gc_event *event);

#endif
