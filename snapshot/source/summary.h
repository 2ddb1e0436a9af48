/* A recording and its dumps, without their objects. */
#ifndef SNAPSHOT_SOURCE_SUMMARY_H
#define SNAPSHOT_SOURCE_SUMMARY_H

#include "base/text/string_store.h"

#include <heaplapse/listener.h>

typedef struct dump_summary {
    hl_dump begin;
    hl_dump_end end;
    bool has_resources;
    hl_resources resources;
} dump_summary;

/* Zeroed to begin with. It owns its strings. */
typedef struct summary {
    uint64_t start_ms;
    uint64_t pid;
    ARRAY(hl_property) properties;
    ARRAY(dump_summary) dumps;
    ARRAY(hl_dump_abandoned) abandoned;
    hl_recording_end end; /* its reason is null if the file ends early */
    dump_summary current;
    string_store strings;
} summary;

/* It stops the parser only if memory is short. */
hl_listener summary_listener(summary *result);
void summary_free(summary *result);

/* False for one that came from HPROF: it is one moment, and its ids mean nothing elsewhere. */
bool summary_has_identity(const summary *result);

/* "" if absent. */
const char *summary_property(const summary *result, const char *key);

#endif
