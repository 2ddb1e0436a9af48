#include "analysis/suspects/compare/inferred_leaks.h"

#include "analysis/leaks/judge/class_loading.h"
#include "analysis/suspects/compare/keys.h"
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

static void look_at_whole(outlook *whole, const comparison *files) {
    resource_course *of = whole->of;
    series held = {0};
    for (size_t point = 0; point < files->points.count; point++) {
        const compared_file *file = &files->files[point];
        path_count unheld = files->census.counts[point][0];
        of[HEAP].values.at[point] = (double)file->whole.bytes;
        of[DIRECT_BUFFERS].values.at[point] = (double)(file->whole.native_bytes - unheld.native_bytes);
        of[CLASSES].values.at[point] = (double)file->classes;
        of[THREADS].values.at[point] = (double)file->threads;
        held.at[point] = (double)(file->whole.bytes - unheld.bytes);
    }
    for (resource what = HEAP; what < RESOURCE_COUNT; what++) {
        of[what].is_known = what == HEAP || series_last(&of[what].values, &files->points) > 0;
        of[what].is_rising = of[what].is_known && resource_is_rising(what, &of[what].values, &files->points);
        of[what].ms_left = INFINITY;
    }
    /* HPROF lacks some pointers, so what has no path may be a leak too. */
    of[HEAP].is_rising = heap_is_rising(&held, &files->points) ||
                         (of[HEAP].is_rising && rises_beyond_chance(&of[HEAP].values, &files->points));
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
        return is_weighty(course, at, whole, has_own_measure) ? LEAKS : TRIFLE;
    return (const judgement[]){
        [NOT_RISING] = FLUCTUATES, [LEVELLED] = LEVELLED_OFF, [SLOWING] = SLOWS, [UNCLEAR] = TOO_EARLY}
        [moved];
}

/* At every step, another holder lost about as many objects as it gained. */
static bool takes_from_another(const comparison *files, const holder_course *course) {
    for (uint32_t other = 1; other <= division_holder_count(&files->divided); other++) {
        bool matches = series_change(&course->objects, &files->points) > 0;
        for (size_t point = 1; matches && point < files->points.count; point++) {
            double gained = course->objects.at[point] - course->objects.at[point - 1];
            double lost = (double)division_count(&files->divided, other, point - 1)->held.objects -
                          (double)division_count(&files->divided, other, point)->held.objects;
            matches = fabs(gained - lost) <= gained / 16;
        }
        if (matches) return true;
    }
    return false;
}

static bool add_holder(leak_report *report, const comparison *files, uint32_t holder, bool is_programs,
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
    /* Entries that come and go can drown a leak, and then its keys must tell. */
    bool needs_keys =
        (term.judged == TOO_EARLY || term.judged == FLUCTUATES) && term.grown_bytes >= WEIGHTY_BYTES;
    bool repeats = series_change(&course.entries, at) > 4 * series_change(&course.objects, at) &&
                   term.grown_bytes < 16 * series_change(&course.entries, at) &&
                   series_change(&course.entries, at) >= WEIGHTY_ENTRIES_A_DUMP;
    suspect leak = {holder,
                    .form = needs_keys ? BY_STAYERS
                            : repeats  ? BY_REPEATS
                                       : BY_ENTRIES,
                    .grown_bytes = term.grown_bytes,
                    .native_grown_bytes = term.native_grown_bytes,
                    .native_bytes = series_last(&course.native_bytes, at),
                    .objects = course.objects,
                    .bytes = course.bytes,
                    .entries = course.entries,
                    .severity = severity_of(&report->outlook, at, term.grown_bytes, term.native_grown_bytes)};
    return array_push(&report->holders, term) &&
           ((term.judged != LEAKS && !needs_keys) || array_push(&report->suspects, leak));
}

static bool judge_holders(leak_report *report, const comparison *files, bool has_own_measure,
                          hl_error *error) {
    const path_census *census = &files->census;
    bool *is_programs = NULL;
    bool ok = BULK(is_programs, division_holder_count(&files->divided) + 1, error);
    for (size_t path = 1; ok && path < census->paths.count; path++)
        is_programs[census->paths.items[path].holder] |= census->paths.items[path].is_programs;
    for (uint32_t holder = 1; ok && holder <= division_holder_count(&files->divided); holder++)
        ok = add_holder(report, files, holder, is_programs[holder], has_own_measure);
    bulk_free(is_programs);
    double unheld =
        (double)census->counts[census->dump_count - 1][0].bytes - (double)census->counts[0][0].bytes;
    holder_growth garbage = {.judged = AWAITS_COLLECTION, .grown_bytes = unheld, .name = "(no strong path)"};
    return (ok && (unheld == 0 || array_push(&report->holders, garbage))) || fail_memory(error);
}

static int faster_first(const void *left, const void *right) {
    const suspect *a = left;
    const suspect *b = right;
    double a_bytes = a->grown_bytes + a->native_grown_bytes;
    double b_bytes = b->grown_bytes + b->native_grown_bytes;
    return a_bytes != b_bytes ? COMPARE(b_bytes, a_bytes) : COMPARE(a->position, b->position);
}

static bool tell_suspects(leak_report *report, comparison *files, hl_error *error) {
    teller telling = {&files->last, &files->divided, &report->suspects, &report->texts, NULL};
    bool has_values = true;
    for (size_t point = 0; point < files->points.count; point++)
        has_values &= source_has_values(files->files[point].recording);
    bool ok = teller_find_objects(&telling, error) && (!has_values || keys_match(files, &telling, error));
    for (suspect *each = report->suspects.items;
         each && each < report->suspects.items + report->suspects.count; each++) {
        if (each->form == BY_ENTRIES && each->keys.removed > each->keys.kept && each->keys.added > 0)
            each->form = BY_BACKLOG;
    }
    ok = ok && teller_put_in_words(&telling, NULL, error);
    teller_free(&telling);
    return ok;
}

/* The last file has all of its own keys, so it is left out. */
static bool has_keys_that_pile_up(const suspect *leak, points at) {
    at.count--;
    return at.count >= LEAST_POINTS - 1 &&
           series_change(&leak->keys.lasting, &at) >= WEIGHTY_ENTRIES_A_DUMP &&
           trend_of(&leak->keys.lasting, &at) == RISING && rises_beyond_chance(&leak->keys.lasting, &at) &&
           leak->keys.lasting.at[0] > 0;
}

static void drop_unproven(leak_report *report, const points *at) {
    size_t kept = 0;
    for (size_t i = 0; i < report->suspects.count; i++) {
        suspect *each = &report->suspects.items[i];
        bool is_proven = each->form != BY_STAYERS || has_keys_that_pile_up(each, *at);
        if (is_proven) report->suspects.items[kept++] = *each;
        if (!is_proven) suspect_free(each);
    }
    report->found -= report->suspects.count - kept;
    report->suspects.count = kept;
}

/* Gives the growth that has been accepted. */
static series drop_accepted(leak_report *report, const acceptance *accepted, const points *at) {
    series dropped = {0};
    size_t kept = 0;
    for (size_t i = 0; i < report->suspects.count; i++) {
        suspect *each = &report->suspects.items[i];
        bool is_dropped = is_accepted(each, accepted, at);
        for (holder_growth *term = report->holders.items;
             term < report->holders.items + report->holders.count; term++) {
            if (term->position != each->position) continue;
            *term = (holder_growth){term->position,
                                    each->holder,
                                    each->path.items[each->path.count - 1].target,
                                    is_dropped ? IGNORED : LEAKS,
                                    term->grown_bytes,
                                    term->native_grown_bytes,
                                    .threads = suspect_threads(each)};
        }
        if (is_dropped) series_add(&dropped, &each->bytes, 1);
        if (is_dropped) suspect_free(each);
        if (!is_dropped) report->suspects.items[kept++] = *each;
    }
    report->found -= report->suspects.count - kept;
    report->suspects.count = kept;
    return dropped;
}

bool leaks_infer(leak_report *report, comparison *files, const acceptance *accepted, hl_error *error) {
    const points *at = &files->points;
    *report = (leak_report){0};
    files->last.taken.points = *at;
    look_at_whole(&report->outlook, files);
    if (!judge_holders(report, files, accepted->least_bytes > 0 || accepted->least_objects > 0, error))
        return false;
    array_sort(&report->suspects, faster_first);
    if (report->suspects.count > MOST_SUSPECTS) report->suspects.count = MOST_SUSPECTS;
    report->found = report->suspects.count;
    leaks_sort_holders(report);
    if (!tell_suspects(report, files, error)) return false;
    drop_unproven(report, at);
    size_t found = report->found;
    series dropped = drop_accepted(report, accepted, at);
    series rest = report->outlook.of[HEAP].values;
    series_add(&rest, &dropped, -1);
    bool rises = report->found < found;
    for (resource what = HEAP; what < RESOURCE_COUNT; what++) rises |= report->outlook.of[what].is_rising;
    report->verdict = report->found > 0 ? VERDICT_LEAK : rises ? VERDICT_GROWING : VERDICT_STEADY;
    report->is_accepted = report->found == 0 && found > 0 && !heap_is_rising(&rest, at);
    return true;
}
