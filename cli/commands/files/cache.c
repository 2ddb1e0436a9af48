#include "snapshot/cache/cache.h"
#include "base/os/clock.h"
#include "cli/output/answer_text.h"

#include <errno.h>

#define ACTIONS "list|clear"

enum { LIST_ENTRIES, CLEAR_ENTRIES };

/* A row for each file that was asked about, the latest first. */
static void put_files(json_t *document, const cache *store, const cache_entries *entries) {
    json_t *rows = put_array(document, "files");
    json_t *by_origin = json_object();
    for (size_t i = entries->count; i-- > 0;) {
        const cache_entry *entry = &entries->items[i];
        char origin[PATH_MAX];
        cache_read_origin(store, entry, origin);
        json_t *row = json_object_get(by_origin, origin);
        if (!row) {
            require_memory(json_object_set_nocheck(by_origin, origin, row = append_object(rows)) == 0);
            put_text(row, "file", origin);
            put_number(row, "used_ms", entry->used_ns / MILLISECOND);
        }
        put_number(row, "bytes", number_at(row, "bytes") + entry->bytes);
        put_number(document, "bytes", number_at(document, "bytes") + entry->bytes);
    }
    json_decref(by_origin);
}

static void print_listing(const json_t *document) {
    print_line("The cache in %s takes %s, of at most %s", text_at(document, "folder"),
               size_at(document, "bytes").text, size_at(document, "cap_bytes").text);
    if (rows_at(document, "files") == 0) return;
    table out = {0};
    table_columns(&out, "Size|<Last used|<File");
    EACH_ROW(row, document, "files") {
        table_members(&out, row, "$bytes");
        table_cell(&out, "%s", time_text(number_at(row, "used_ms")).text);
        table_members(&out, row, "<file");
    }
    table_print(&out);
}

static int run(const invocation *call) {
    uint64_t action = LIST_ENTRIES;
    if (call->operands[0] && !parse_choice(ACTIONS, call->operands[0], &action))
        return usage_error(call, "cache takes list or clear, not '%s'", call->operands[0]);
    hl_error error = {0};
    cache *store = cache_open("", &error);
    if (!store)
        error_set(&error, HL_INVALID, "the cache is off; unset HEAPLAPSE_CACHE, or name a folder there");
    cache_entries entries = {0};
    json_t *document = json_object();
    if (store && cache_list(store, &entries, &error)) {
        put_text(document, "folder", store->path);
        put_number(document, "cap_bytes", store->cap);
        put_number(document, "bytes", 0);
        put_files(document, store, &entries);
    }
    for (size_t i = 0; store && action == CLEAR_ENTRIES && i < entries.count; i++) {
        if (!cache_remove(store, &entries.items[i]))
            error_set(&error, HL_IO_ERROR, "cannot remove %.300s/%s: %s", store->path, entries.items[i].name,
                      strerror(errno));
    }
    if (error.status == HL_OK && flag_value(call, "json")) {
        print_json(json_incref(document));
    } else if (error.status == HL_OK) {
        action == LIST_ENTRIES
            ? print_listing(document)
            : print_line("Removed %s from %s", size_at(document, "bytes").text, text_at(document, "folder"));
    }
    json_decref(document);
    array_free(&entries);
    cache_close(store);
    return error.status == HL_OK ? EXIT_DONE : say_failure(&error);
}

const command cache_command = {.name = "cache",
                               .operands = ACTIONS,
                               .optional_operands = 1,
                               .summary = "List or clear the cache that makes a second question instant",
                               .examples = "  heaplapse cache list\n"
                                           "  heaplapse cache clear\n",
                               .flags = (const flag[]){FLAG_JSON, {0}},
                               .run = run};
