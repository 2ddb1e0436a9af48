#include "analysis/suspects/compare/inferred_findings.h"

#include "analysis/leaks/judge/class_loading.h"
#include "analysis/suspects/compare/stayers.h"
#include "analysis/suspects/suspects.h"
#include "base/os/bulk.h"

#include <math.h>

typedef struct holder_course {
    series entries;
    series objects;
    series bytes;
    series native_bytes;
    series size; /* both of those */
    series loaders;
    series classes;
    series threads;
    series soft_bytes;
    series own_array_bytes;
} holder_course;

static holder_course course_of(const comparison *files, uint32_t holder) {
    holder_course course = {0};
    for (size_t point = 0; point < files->points.count; point++) {
        const holder_count *each = division_count(&files->divided, holder, point);
        course.entries.at[point] = (double)each->entries;
        course.objects.at[point] = (double)each->held.objects;
        course.bytes.at[point] = (double)each->held.bytes;
        course.native_bytes.at[point] = (double)each->held.native_bytes;
        course.size.at[point] = (double)path_weight(each->held);
        course.loaders.at[point] = (double)each->loaders;
        course.classes.at[point] = (double)each->classes;
        course.own_array_bytes.at[point] = (double)each->own_array_bytes;
        course.threads.at[point] = (double)each->threads;
        course.soft_bytes.at[point] = (double)each->held.soft_bytes;
    }
    return course;
}

/* Classes that a generator makes keep coming at one pace, and those that people wrote do not. */
static bool is_lazy_loading(const holder_course *course, const points *at, bool is_programs,
                            const outlook *whole) {
    double gained = series_change(&course->entries, at);
    double classes = series_change(&course->classes, at);
    if (series_change(&course->loaders, at) >= WEIGHTY_LOADERS) return false;
    if (classes > 0 && classes >= gained / 2)
        return !(is_programs && classes >= LEAST_MADE_CLASSES && rises_beyond_chance(&course->classes, at));
    return !is_programs && gained > 0 &&
           gained <= RECORDS_FOR_A_CLASS * series_change(&whole->of[CLASSES].values, at);
}

static bool is_weighty(const holder_course *course, const points *at, const outlook *whole,
                       bool has_own_measure) {
    double grown = sustained_growth(&course->size, at);
    double heap_bytes = series_last(&whole->of[HEAP].values, at);
    if (has_own_measure || series_change(&course->loaders, at) >= WEIGHTY_LOADERS ||
        series_change(&course->threads, at) >= WEIGHTY_THREADS)
        return true;
    if (at->count < LEAST_POINTS) return matters_in_heap(grown, heap_bytes);
    return grown >= WEIGHTY_BYTES ||
           sustained_growth(&course->entries, at) >= WEIGHTY_ENTRIES_A_DUMP * series_last(&at->rounds, at);
}

/* A handful of entries, such as open connections, may be more in each file by chance. */
static bool may_be_chance(const holder_course *course, const points *at, const outlook *whole) {
    double gained = series_change(&course->entries, at);
    uint64_t heap_bytes = (uint64_t)series_last(&whole->of[HEAP].values, at);
    return at->count >= LEAST_POINTS && gained > 0 && gained < FEW_ENTRIES &&
           series_change(&course->loaders, at) < WEIGHTY_LOADERS &&
           series_change(&course->threads, at) < WEIGHTY_THREADS && !rises_evenly(&course->entries, at) &&
           !rises_evenly(&course->size, at) &&
           series_change(&course->size, at) < (double)least_suspect_bytes(heap_bytes);
}

static judgement judge(const holder_course *course, const points *at, bool is_programs, const outlook *whole,
                       bool has_own_measure) {
    if (series_change(&course->soft_bytes, at) > fmax(0, series_change(&course->size, at)))
        return AWAITS_COLLECTION;
    if (series_change(&course->size, at) <= 0)
        return series_change(&course->size, at) < 0 ? SHRANK : FLUCTUATES;
    if (is_lazy_loading(course, at, is_programs, whole)) return CLASS_LOADING;
    /* A table doubles in steps, so the entries say more than the bytes, where there are any. */
    bool gains_entries = series_change(&course->entries, at) >= (double)at->count - 1;
    if (gains_entries && series_is_constant(&course->own_array_bytes, at) &&
        course->own_array_bytes.at[0] <= SMALL_ARRAY_BYTES &&
        course->own_array_bytes.at[0] >= 4 * series_last(&course->entries, at))
        return BOUNDED;
    trend moved = trend_of(gains_entries ? &course->entries : &course->size, at);
    if (moved == RISING || (series_change(&course->entries, at) == 0 && keeps_doubling(&course->size, at)) ||
        (moved != SLOWING && trend_of(&course->size, at) == RISING && rises_beyond_chance(&course->size, at)))
        return !is_weighty(course, at, whole, has_own_measure) ? TRIFLE
               : may_be_chance(course, at, whole)              ? TOO_EARLY
                                                               : LEAKS;
    return (const judgement[]){
        [NOT_RISING] = FLUCTUATES, [LEVELLED] = LEVELLED_OFF, [SLOWING] = SLOWS, [UNCLEAR] = TOO_EARLY}
        [moved];
}

static bool mirrors(const series *gained, const series *lost, const points *at, double leeway) {
    bool matches = series_change(gained, at) > 0;
    for (size_t point = 1; matches && point < at->count; point++) {
        double gain = gained->at[point] - gained->at[point - 1];
        matches = fabs(gain + lost->at[point] - lost->at[point - 1]) <= gain * leeway;
    }
    return matches;
}

/* At every step, another holder lost about as much as it gained. Bytes match less well, since the two
 * collections resize at different times. */
static bool takes_from_another(const comparison *files, const holder_course *course) {
    for (uint32_t holder = 1; holder <= division_holder_count(&files->divided); holder++) {
        holder_course other = course_of(files, holder);
        if (mirrors(&course->objects, &other.objects, &files->points, 1.0 / 16) &&
            mirrors(&course->bytes, &other.bytes, &files->points, 1.0 / 4))
            return true;
    }
    return false;
}

static suspect suspect_of_holder(const leak_report *report, const comparison *files, uint32_t holder) {
    const points *at = &files->points;
    holder_course course = course_of(files, holder);
    double grown = series_change(&course.bytes, at);
    double native_grown = series_change(&course.native_bytes, at);
    double gained = series_change(&course.entries, at);
    bool repeats = gained > 4 * series_change(&course.objects, at) && grown < 16 * gained &&
                   gained >= WEIGHTY_ENTRIES_A_DUMP;
    return (suspect){holder,
                     .form = repeats ? BY_REPEATS : BY_ENTRIES,
                     .grown_bytes = grown,
                     .native_grown_bytes = native_grown,
                     .native_bytes = series_last(&course.native_bytes, at),
                     .objects = course.objects,
                     .bytes = course.bytes,
                     .entries = course.entries,
                     .severity = severity_of(&report->outlook, at, grown, native_grown)};
}

static bool judge_holder(leak_report *report, const comparison *files, uint32_t holder, bool is_programs,
                         bool has_own_measure) {
    const points *at = &files->points;
    holder_course course = course_of(files, holder);
    holder_growth term = {holder, .grown_bytes = series_change(&course.bytes, at),
                          .native_grown_bytes = series_change(&course.native_bytes, at),
                          .name = division_name(&files->divided, holder)};
    if (term.grown_bytes == 0 && term.native_grown_bytes == 0) return true;
    term.judged = judge(&course, at, is_programs, &report->outlook, has_own_measure);
    if (term.judged == LEAKS && at->count >= LEAST_POINTS && takes_from_another(files, &course))
        term.judged = MOVED;
    return array_push(&report->holders, term);
}

/* Entries that come and go can drown a leak, and can look like one. */
static bool needs_stayers(const holder_growth *term) {
    return term->judged == LEAKS || ((term->judged == TOO_EARLY || term->judged == FLUCTUATES) &&
                                     term->grown_bytes + term->native_grown_bytes >= WEIGHTY_BYTES);
}

/* Old entries have begun to leave for the new. */
static bool has_hit_its_bound(const stayers *counted, const holder_course *course, const points *at) {
    double births = series_last(&counted->births, at);
    return last_step_share(&course->objects, at) < 0.5 && births >= FEW_ENTRIES &&
           counted->last_old_deaths >= births / 2 &&
           counted->last_old_deaths >= stayers_deaths(counted, 2) / 2;
}

/* At a steady size, as many of the old leave as grow old. What is old depends on how long the healthy entries
 * live, so it is tried at two files and at half of them. */
static bool old_ones_stay(const stayers *counted, const points *at) {
    size_t age = (at->count + 1) / 2;
    double aged = counted->lasting.at[at->count - age] - counted->lasting.at[0];
    return series_change(&counted->lasting, at) >= 2 * stayers_deaths(counted, 2) ||
           (aged >= WEIGHTY_ENTRIES_A_DUMP && aged >= 2 * stayers_deaths(counted, age));
}

static bool stayers_pile_up(const stayers *counted, const holder_course *course, const points *at) {
    double gained = series_change(&course->entries, at);
    double lasted = series_change(&counted->lasting, at);
    return lasted >= fmin(gained > 0 ? gained : INFINITY, WEIGHTY_ENTRIES_A_DUMP) &&
           old_ones_stay(counted, at) &&
           (trend_of(&counted->lasting, at) == RISING || rises_in_bursts(&counted->lasting, at));
}

static judgement judge_by_stayers(judgement by_counts, const stayers *counted, const comparison *files,
                                  growth_form *form) {
    const points *at = &files->points;
    holder_course course = course_of(files, counted->holder);
    bool piles_up = stayers_pile_up(counted, &course, at);
    if (by_counts != LEAKS) {
        *form = BY_STAYERS;
        return piles_up ? LEAKS : by_counts;
    }
    if (has_hit_its_bound(counted, &course, at)) return LEVELLED_OFF;
    bool turns_over =
        counted->births.at[0] >= FEW_ENTRIES && counted->lasting.at[0] < counted->births.at[0] / 8;
    if (piles_up || !turns_over) return LEAKS;
    *form = BY_BACKLOG;
    return rises_beyond_chance(&course.entries, at) ? LEAKS : TOO_EARLY;
}

static bool choose_suspects(leak_report *report, comparison *files, hl_error *error) {
    bool can_follow = files->points.count >= LEAST_POINTS && comparison_has_values(files);
    stayers_list doubtful = {0};
    bool ok = true;
    for (size_t i = 0; ok && can_follow && i < report->holders.count; i++) {
        if (needs_stayers(&report->holders.items[i]))
            ok = array_push(&doubtful, (stayers){.holder = report->holders.items[i].position});
    }
    ok = ok && stayers_count(&doubtful, files, error);
    for (size_t i = 0, next = 0; ok && i < report->holders.count; i++) {
        holder_growth *term = &report->holders.items[i];
        bool is_followed = next < doubtful.count && doubtful.items[next].holder == term->position;
        if (!is_followed && term->judged != LEAKS) continue;
        suspect leak = suspect_of_holder(report, files, term->position);
        if (is_followed)
            term->judged = judge_by_stayers(term->judged, &doubtful.items[next++], files, &leak.form);
        ok = term->judged != LEAKS || array_push(&report->suspects, leak);
    }
    array_free(&doubtful);
    return ok || fail_memory(error);
}

bool findings_infer(leak_report *report, comparison *files, bool has_own_measure, hl_error *error) {
    const path_census *census = &files->census;
    bool *is_programs = NULL;
    bool ok = BULK(is_programs, division_holder_count(&files->divided) + 1, error);
    for (size_t path = 1; ok && path < census->paths.count; path++)
        is_programs[census->paths.items[path].holder] |= census->paths.items[path].is_programs;
    for (uint32_t holder = 1; ok && holder <= division_holder_count(&files->divided); holder++)
        ok = judge_holder(report, files, holder, is_programs[holder], has_own_measure);
    bulk_free(is_programs);
    double unheld =
        (double)census->counts[census->dump_count - 1][0].bytes - (double)census->counts[0][0].bytes;
    holder_growth garbage = {.judged = AWAITS_COLLECTION, .grown_bytes = unheld, .name = "(no strong path)"};
    return (ok && choose_suspects(report, files, error) &&
            (unheld == 0 || array_push(&report->holders, garbage))) ||
           fail_memory(error);
}
