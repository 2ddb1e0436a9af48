#include "analysis/leaks/measure/points.h"

#include <math.h>
#include <string.h>

enum { LONGEST_ROUND_MS = 5000, LONGEST_REPEAT_MS = 1000 };

/* What lies between a dump and the one before. */
typedef struct interval {
    double ms;
    double born;
} interval;

static interval interval_before(const source *recording, uint32_t dump) {
    const dump_summary *each = source_dump(recording, dump);
    return (interval){fmax(0, (double)each->begin.time_ms - (double)each[-1].begin.time_ms),
                      (double)each->end.counts.born};
}

static int larger_first(const void *left, const void *right) {
    return COMPARE(*(const double *)right, *(const double *)left);
}

/* Half of the sum lies in values this large, so no number of repeats makes a repeat typical. It is at most
 * the third largest, so that enough points are left. */
static double typical_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, larger_first);
    double balance = 0;
    for (size_t i = 0; i < count; i++) balance += values[i];
    size_t rank = 0;
    while ((balance -= 2 * values[rank]) > 0 || (rank < LEAST_POINTS - 2 && rank + 1 < count)) rank++;
    return fmax(1, values[rank]);
}

/* How much it adds to the dump before, where a typical interval adds about two. */
static double news_in(const source *recording, uint32_t dump, interval typical) {
    const dump_summary *each = source_dump(recording, dump);
    interval own = interval_before(recording, dump);
    bool is_idle = own.born < typical.born / 10 && own.ms < typical.ms * 3 / 4;
    bool is_asked_again =
        own.born == 0 && own.ms < LONGEST_REPEAT_MS && strcmp(each->begin.trigger, "request") == 0;
    return is_idle || is_asked_again ? 0 : own.ms / typical.ms + own.born / typical.born;
}

/* Fills `dumps` and returns how many. */
static size_t drop_repeats(uint32_t *dumps, const source *recording, uint32_t first, uint32_t last,
                           interval typical) {
    const double enough_news = 0.8;
    size_t count = 0;
    double news = 0;
    dumps[count++] = first;
    for (uint32_t dump = first + 1; dump <= last; dump++) {
        news += news_in(recording, dump, typical);
        if (news < enough_news) continue;
        dumps[count++] = dump;
        news = 0;
    }
    dumps[count - 1] = last;
    if (count >= LEAST_POINTS) return count;
    for (count = 0; count <= last - first; count++) dumps[count] = first + (uint32_t)count;
    return count;
}

static void spread_points(points *chosen, const source *recording, const uint32_t *dumps, size_t count) {
    chosen->count = count < MOST_POINTS ? count : MOST_POINTS;
    chosen->dumps[0] = dumps[0];
    for (size_t i = 1; i < chosen->count; i++) {
        size_t position = (count - 1) * i / (chosen->count - 1);
        double ms = 0;
        chosen->dumps[i] = dumps[position];
        for (uint32_t dump = chosen->dumps[i - 1] + 1; dump <= chosen->dumps[i]; dump++)
            ms += interval_before(recording, dump).ms;
        chosen->ms.at[i] = chosen->ms.at[i - 1] + fmax(1, ms);
        chosen->rounds.at[i] = (double)position;
    }
    for (size_t i = 1; i < chosen->count; i++)
        chosen->follows_rounds |=
            chosen->ms.at[i] - chosen->ms.at[i - 1] > series_last(&chosen->ms, chosen) * 3 / 4;
}

bool points_choose(points *chosen, const source *recording, uint32_t first, uint32_t last, hl_error *error) {
    size_t intervals = last - first;
    double *values = calloc(intervals, sizeof *values);
    uint32_t *dumps = calloc(intervals + 1, sizeof *dumps);
    bool ok = (values && dumps) || fail_memory(error);
    if (ok) {
        interval typical;
        for (uint32_t i = 0; i < intervals; i++) values[i] = interval_before(recording, first + 1 + i).ms;
        typical.ms = typical_of(values, intervals);
        for (uint32_t i = 0; i < intervals; i++) values[i] = interval_before(recording, first + 1 + i).born;
        typical.born = typical_of(values, intervals);
        *chosen = (points){.follows_rounds = typical.ms < LONGEST_ROUND_MS};
        spread_points(chosen, recording, dumps, drop_repeats(dumps, recording, first, last, typical));
    }
    free(values);
    free(dumps);
    return ok;
}
