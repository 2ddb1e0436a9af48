#include "agent/engines/direct/ids/tickets.h"

uint64_t tickets_left(const ticket_runs *table) {
    uint64_t left = LAST_TICKET;
    for (size_t i = 0; i < table->count; i++) left -= table->items[i].count;
    return left;
}

static bool append(ticket_runs *runs, ticket_run next) {
    ticket_run *last = runs->count > 0 ? &runs->items[runs->count - 1] : NULL;
    if (last && last->first + last->count == next.first && last->first_id + last->count == next.first_id) {
        last->count += next.count;
        return true;
    }
    return next.count == 0 || array_push(runs, next);
}

static bool replace(ticket_runs *table, ticket_runs *with, bool is_whole) {
    ticket_runs old = *table;
    if (is_whole) *table = *with;
    free(is_whole ? old.items : with->items);
    return is_whole;
}

bool tickets_allot(ticket_runs *table, uint64_t count, hl_id first_id, ticket_runs *fresh) {
    ticket_runs merged = {0};
    bool ok = true;
    uint32_t first_free = 1;
    for (size_t i = 0; ok && i <= table->count; i++) {
        ticket_run taken =
            i < table->count ? table->items[i] : (ticket_run){.first = (uint32_t)LAST_TICKET + 1};
        uint32_t gap = taken.first - first_free;
        ticket_run run = {first_free, gap < count ? gap : (uint32_t)count, first_id};
        ok = append(fresh, run) && append(&merged, run) && append(&merged, taken);
        count -= run.count;
        first_id += run.count;
        first_free = taken.first + taken.count;
    }
    return replace(table, &merged, ok);
}

bool tickets_keep(ticket_runs *table, id_set *kept) {
    ticket_runs left = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < table->count; i++) {
        const ticket_run *run = &table->items[i];
        for (uint64_t ticket = run->first; ok && ticket - run->first < run->count; ticket++) {
            const uint64_t *word = id_set_word(kept, ticket, false);
            if (word && *word >> ticket % 64 & 1)
                ok = append(&left, (ticket_run){(uint32_t)ticket, 1, run->first_id + (ticket - run->first)});
            if (!word) ticket |= ID_SET_PAGE_IDS - 1;
        }
    }
    return replace(table, &left, ok);
}

hl_id ticket_search(const ticket_runs *table, uint32_t ticket, size_t *hint) {
    for (size_t low = 0, high = table->count; low < high;) {
        const ticket_run *run = &table->items[ *hint = (low + high) / 2];
        if (ticket - run->first < run->count) return run->first_id + (ticket - run->first);
        if (ticket < run->first) {
            high = *hint;
        } else {
            low = *hint + 1;
        }
    }
    return 0;
}

ticket_roll ticket_roll_from(const ticket_runs *fresh, uint64_t skipped) {
    hl_id id = fresh->items[0].first_id + skipped;
    size_t low = 0;
    for (size_t high = fresh->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(fresh->items[middle].first_id <= id ? &low : &high) = middle;
    }
    const ticket_run *run = &fresh->items[low];
    return (ticket_roll){run, run->first + (uint32_t)(id - run->first_id)};
}
