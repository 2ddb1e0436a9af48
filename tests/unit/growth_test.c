/* The trigger on-growth, on made-up readings of a heap whose old generation fills and is collected. */
#include "agent/recording/triggers/growth.h"
#include "control/options.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>

enum { MIB = 1 << 20, COLLECTIONS = 20000 };

typedef struct tally {
    unsigned early;
    unsigned late; /* in the second half */
} tally;

/* An old collection comes when 900 MiB are used. */
static tally count_dumps(const char *rise, uint64_t seed, uint64_t leak_per_collection, uint64_t promoted) {
    recording_options options;
    cr_assert(options_parse(&options, rise, &(hl_error){0}) && options.interval_ns == UNLIMITED);
    uint64_t live = 200 * (uint64_t)MIB;
    uint64_t garbage = 0;
    growth_marks marks = growth_marks_of(options.on_growth, 1200 * (uint64_t)MIB, live);
    tally dumps = {0};
    for (unsigned i = 0; i < COLLECTIONS; i++) {
        live += leak_per_collection;
        garbage = live + garbage > 900 * (uint64_t)MIB ? 0 : garbage + promoted;
        uint64_t passing = random_below(&seed, 5 * (uint64_t)MIB);
        if (!growth_note_collection(&marks, live + garbage + passing)) continue;
        growth_note_dump(&marks, live + passing, true);
        ++*(i < COLLECTIONS / 2 ? &dumps.early : &dumps.late);
    }
    return dumps;
}

Test(growth, a_healthy_sawtooth_gets_a_few_dumps_and_then_none) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        tally dumps = count_dumps(seed % 2 ? "on-growth=10%" : "on-growth=20m", seed << 32, 0, seed * 100000);
        cr_expect(dumps.early <= 5 && dumps.late == 0, "%u and %u", dumps.early, dumps.late);
    }
    cr_expect(count_dumps("on-growth=20m", 1, 0, 0).early == 0);
}

Test(growth, a_leak_keeps_being_dumped_though_the_peaks_are_level) {
    for (uint64_t promoted = 0; promoted <= 8 * (uint64_t)MIB; promoted += MIB) {
        tally dumps = count_dumps("on-growth=50m", promoted, 30000, promoted);
        cr_expect(dumps.late >= 4 && dumps.late <= 7, "%u late dumps for 286 MiB", dumps.late);
    }
}
