#include "analysis/tables/table_set.h"

#include "analysis/tables/row_index.h"
#include "base/os/bulk.h"

/* A join may visit every dump for each of its rows, so a part that keeps being opened stays open. By then its
 * columns are mapped from the cache, or else count against the limit of bulk.h. */
enum { OPENINGS_TO_STAY = 3 };

bool table_set_open(table_set *set, source *recording, uint32_t first_dump, uint32_t last_dump,
                    hl_error *error) {
    *set =
        (table_set){.recording = recording, .first_dump = first_dump, .last_dump = last_dump, .error = error};
    set->slots = calloc((size_t)source_dump_count(recording) + 2, sizeof *set->slots);
    return set->slots || fail_memory(error);
}

static void part_close(table_part *part) {
    if (!part) return;
    for (table_view *view = part->views; view < part->views + TABLE_COUNT; view++) {
        for (size_t i = 0; i < view->indexes.count; i++) row_index_free(view->indexes.items[i]);
        array_free(&view->indexes);
        bulk_free(view->cells);
    }
    bulk_free(part->entries.kinds);
    bulk_free(part->entries.firsts);
    bulk_free(part->entries.items);
    snapshot_close(&part->columns);
    string_store_free(&part->strings);
    part->set->slots[part->dump].part = NULL;
    free(part);
}

void table_set_close(table_set *set) {
    for (size_t dump = 0; set->slots && dump < (size_t)source_dump_count(set->recording) + 2; dump++)
        part_close(set->slots[dump].part);
    free(set->slots);
    array_free(&set->passing);
    births_close(&set->births);
    birth_log_free(&set->birth_numbers);
    departed_close(&set->departed);
    id_map_free(&set->frames);
    free(set->is_string);
    buffer *const texts[] = {&set->text, &set->key_text, &set->value_text, &set->plain_text,
                             &set->trial_text};
    for (size_t i = 0; i < COUNT_OF(texts); i++) buffer_free(texts[i]);
}

/* The one that was left last is spared, since a subquery leaves its part after each row. */
static void close_idle_parts(table_set *set) {
    size_t kept = 0;
    for (size_t i = 0; i < set->passing.count; i++) {
        table_part *part = set->passing.items[i];
        if (part->users > 0 || part == set->last_left) {
            set->passing.items[kept++] = part;
        } else {
            part_close(part);
        }
    }
    set->passing.count = kept;
}

static bool part_open(table_set *set, uint32_t dump) {
    close_idle_parts(set);
    part_slot *slot = &set->slots[dump];
    if (!(slot->part = calloc(1, sizeof *slot->part))) return fail_memory(set->error);
    *slot->part = (table_part){.set = set, .dump = dump, .columns = snapshot_of(set->recording, dump)};
    bool stays =
        ++slot->openings >= OPENINGS_TO_STAY || dump == 0 || dump == source_dump_count(set->recording);
    return stays || array_push(&set->passing, slot->part) || fail_memory(set->error);
}

table_part *part_enter(table_set *set, uint32_t dump) {
    if (!set->slots[dump].part && !part_open(set, dump)) return NULL;
    if (dump != 0) set->latest_dump = dump;
    set->slots[dump].part->users++;
    return set->slots[dump].part;
}

void part_leave(table_part *part) {
    if (part && --part->users == 0) part->set->last_left = part;
}
