/* The direct engine's bookkeeping, against naive models. */
#include "agent/engines/direct/ids/id_history.h"
#include "agent/engines/direct/ids/registry.h"
#include "tests/support/random.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(registry);

Test(registry, a_short_id_and_its_hash_give_each_other) {
    uint64_t state = 1;
    size_t wrong = 0;
    for (uint32_t i = 1; i < 100000; i++) {
        uint32_t short_id =
            i % 2 ? i : LAST_SHORT_ID - (uint32_t)random_below(&state, i < 1000 ? i : LAST_SHORT_ID);
        for (int rounds = 2; rounds <= 3; rounds++) {
            uint32_t hash = short_id_to_hash(short_id, rounds == 3);
            wrong += hash == 0 || hash > INT32_MAX || hash_to_short_id(hash, rounds == 3) != short_id;
        }
    }
    expect_number(wrong, 0);
}

/* Random hashes fill 1 - 1/e of the buckets, which is 10,357 of these, give or take 40. */
Test(registry, hashes_fill_a_hash_map_as_random_ones_do_at_every_stride) {
    enum { BUCKETS = 1 << 14 };
    for (uint32_t step = 1; step <= 200; step++) {
        uint32_t stride = step <= 184 ? step : 1U << (step - 184);
        id_set filled = {0};
        int count = 0;
        for (uint32_t key = 0; key < BUCKETS; key++) {
            uint32_t hash = short_id_to_hash(1 + key * stride, true);
            count += id_set_add(&filled, (hash ^ hash >> 16) % BUCKETS);
        }
        cr_expect(abs(count - 10357) < 200, "%d buckets at a stride of %u", count, stride);
        id_set_free(&filled);
    }
}

Test(registry, the_hashes_of_version_1_keep_their_meaning) {
    expect_number(registry_short_id(&(registry){.version = 1}, HEADER_STAMPED, 567415595), 123456);
}

/* All but the last few short ids are taken first in each round, so that those few go round and round. */
Test(registry, short_ids_keep_their_ids_as_others_are_freed_and_used_again) {
    enum { ROOM = 3000, FIRST = LAST_SHORT_ID - ROOM + 1 };
    static hl_id naive[ROOM];
    short_id_ranges table = {0};
    short_id_ranges fresh = {0};
    hl_id last_id = FIRST - 1;
    uint64_t state = 2;
    size_t wrong = 0;
    size_t hint = 0;
    for (int round = 0; round < 12; round++) {

        fresh.count = 0;
        cr_assert(short_ids_allot(&table, FIRST - 1, 1, &fresh) && fresh.count == 1);
        uint64_t count = random_below(&state, short_ids_left(&table)) + 1;
        fresh.count = 0;
        cr_assert(short_ids_allot(&table, count, last_id + 1, &fresh));
        short_id_iterator iterator = short_id_iterator_from(&fresh, 0);
        for (uint64_t i = 0; i < count; i++) {
            if (random_below(&state, 50) == 0) iterator = short_id_iterator_from(&fresh, i);
            hl_id *slot = &naive[short_id_take(&iterator) - FIRST];
            wrong += *slot != 0;
            *slot = ++last_id;
        }
        id_set kept = {0};
        for (uint32_t i = 0; i < ROOM; i++) {
            wrong += long_id_of(&table, FIRST + i, &hint) != naive[i];
            if (random_below(&state, 3) == 0) naive[i] = 0;
            if (naive[i] != 0) id_set_add(&kept, FIRST + i);
        }

        cr_assert(short_ids_keep(&table, &kept));
        id_set_free(&kept);
    }
    expect_number(wrong, 0);
    cr_expect(last_id > (hl_id)LAST_SHORT_ID + (hl_id)2 * ROOM);
    array_free(&table);
    array_free(&fresh);
}

Test(registry, a_hash_has_one_entry_until_that_is_freed) {
    enum { HASHES = 20000 };
    static uint32_t naive[HASHES + 1];
    side_table table = {0};
    uint64_t state = 3;
    uint32_t short_id = 0;
    size_t wrong = 0;
    for (int round = 0; round < 20; round++) {
        uint64_t count = random_below(&state, HASHES);
        cr_assert(side_table_reserve(&table, count));
        for (; count > 0; count--) {
            uint32_t hash = 1 + (uint32_t)random_below(&state, HASHES);
            bool is_added = side_table_add(&table, hash, ++short_id);
            wrong += is_added != (naive[hash] == 0);
            table.count += is_added;
            if (is_added) naive[hash] = short_id;
        }
        static uint32_t kept[HASHES];
        size_t kept_count = 0;
        for (uint32_t hash = 1; hash <= HASHES; hash++) {
            wrong += side_table_short_id(&table, hash) != naive[hash];
            if (round % 3 == 2 && random_below(&state, 2)) naive[hash] = 0;
            if (naive[hash] != 0) kept[kept_count++] = hash;
        }
        if (round % 3 != 2) continue;
        side_table fresh = {0};
        cr_assert(side_table_select(&fresh, &table, kept, kept_count) && fresh.count == kept_count);
        side_table_free(&table);
        table = fresh;
    }
    expect_number(wrong, 0);
    side_table_free(&table);
}

Test(registry, id_history_agrees_with_a_naive_history_across_abandoned_attempts) {
    enum { INHERITED = 300, ATTEMPTS = 200, MOST_IDS = INHERITED + ATTEMPTS * 20 };
    static int last_finished_with[MOST_IDS + 1];
    static bool is_present[MOST_IDS + 1];
    id_history history = {.inherited = INHERITED, .settled = INHERITED};
    hl_id last_id = INHERITED;
    int last_finished = 0;
    uint64_t state = 4;
    size_t wrong = 0;
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
        last_id += random_below(&state, 20);
        for (hl_id id = 1; id <= last_id; id++) {
            is_present[id] = random_below(&state, 1 + id % 30) == 0;
            if (!is_present[id]) continue;
            sighting expected = last_finished_with[id] == 0               ? SEEN_NEW
                                : last_finished_with[id] == last_finished ? SEEN_SURVIVOR
                                                                          : SEEN_RETURNED;
            wrong += id_history_note(&history, id) != expected;
            wrong += id_history_note(&history, id) != SEEN_ALREADY || id_history_of(&history, id) != expected;
        }
        bool is_finished = random_below(&state, 3) != 0;
        cr_assert(id_history_conclude(&history, is_finished, last_id));
        if (is_finished) last_finished = attempt;
        for (hl_id id = 1; is_finished && id <= last_id; id++) {
            if (is_present[id]) last_finished_with[id] = attempt;
        }
    }
    expect_number(wrong, 0);
    id_history_free(&history);
}
