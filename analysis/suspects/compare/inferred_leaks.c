#include "analysis/suspects/compare/inferred_leaks.h"

#include "analysis/suspects/compare/inferred_findings.h"
#include "analysis/suspects/compare/keys.h"

#include <math.h>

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

static bool tell_suspects(leak_report *report, comparison *files, hl_error *error) {
    teller telling = {&files->last, &files->divided, &report->suspects, &report->texts, NULL};
    bool ok = teller_find_objects(&telling, error) &&
              (!comparison_has_values(files) || keys_match(files, &telling, error));
    ok = ok && teller_put_in_words(&telling, NULL, error);
    teller_free(&telling);
    return ok;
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
    if (!findings_infer(report, files, accepted->least_bytes > 0 || accepted->least_objects > 0, error))
        return false;
    leaks_sort_suspects(report);
    if (report->suspects.count > MOST_SUSPECTS) report->suspects.count = MOST_SUSPECTS;
    report->found = report->suspects.count;
    leaks_sort_holders(report);
    if (!tell_suspects(report, files, error)) return false;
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
