#include "agent/engines/direct/ids/short_ids.h"

uint64_t short_ids_left(const short_id_ranges *table) {
    uint64_t left = LAST_SHORT_ID;
    for (size_t i = 0; i < table->count; i++) left -= table->items[i].count;
    return left;
}

static bool append(short_id_ranges *runs, short_id_range next) {
    short_id_range *last = runs->count > 0 ? &runs->items[runs->count - 1] : NULL;
    if (last && last->first + last->count == next.first && last->first_id + last->count == next.first_id) {
        last->count += next.count;
        return true;
    }
    return next.count == 0 || array_push(runs, next);
}

static bool replace(short_id_ranges *table, short_id_ranges *with, bool is_whole) {
    short_id_ranges old = *table;
    if (is_whole) *table = *with;
    free(is_whole ? old.items : with->items);
    return is_whole;
}

bool short_ids_allot(short_id_ranges *table, uint64_t count, hl_id first_id, short_id_ranges *fresh) {
    short_id_ranges merged = {0};
    bool ok = true;
    uint32_t first_free = 1;
    for (size_t i = 0; ok && i <= table->count; i++) {
        short_id_range taken =
            i < table->count ? table->items[i] : (short_id_range){.first = (uint32_t)LAST_SHORT_ID + 1};
        uint32_t gap = taken.first - first_free;
        short_id_range run = {first_free, gap < count ? gap : (uint32_t)count, first_id};
        ok = append(fresh, run) && append(&merged, run) && append(&merged, taken);
        count -= run.count;
        first_id += run.count;
        first_free = taken.first + taken.count;
    }
    return replace(table, &merged, ok);
}

uint32_t short_ids_bind(short_id_ranges *table, hl_id id) {
    const short_id_range *last = table->count > 0 ? &table->items[table->count - 1] : NULL;
    uint32_t next = last ? last->first + last->count : 1;
    return next <= LAST_SHORT_ID && append(table, (short_id_range){next, 1, id}) ? next : 0;
}

bool short_ids_keep(short_id_ranges *table, id_set *kept) {
    short_id_ranges left = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < table->count; i++) {
        const short_id_range *run = &table->items[i];
        for (uint64_t short_id = run->first; ok && short_id - run->first < run->count; short_id++) {
            const uint64_t *word = id_set_word(kept, short_id, false);
            if (word && *word >> short_id % 64 & 1)
                ok = append(&left,
                            (short_id_range){(uint32_t)short_id, 1, run->first_id + (short_id - run->first)});
            if (!word) short_id |= ID_SET_PAGE_IDS - 1;
        }
    }
    return replace(table, &left, ok);
}

hl_id long_id_search(const short_id_ranges *table, uint32_t short_id, size_t *hint) {
    for (size_t low = 0, high = table->count; low < high;) {
        const short_id_range *run = &table->items[ *hint = (low + high) / 2];
        if (short_id - run->first < run->count) return run->first_id + (short_id - run->first);
        if (short_id < run->first) {
            high = *hint;
        } else {
            low = *hint + 1;
        }
    }
    return 0;
}

short_id_iterator short_id_iterator_from(const short_id_ranges *fresh, uint64_t skipped) {
    hl_id id = fresh->items[0].first_id + skipped;
    size_t low = 0;
    for (size_t high = fresh->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(fresh->items[middle].first_id <= id ? &low : &high) = middle;
    }
    const short_id_range *run = &fresh->items[low];
    return (short_id_iterator){run, run->first + (uint32_t)(id - run->first_id)};
}
