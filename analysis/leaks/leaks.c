#include "analysis/leaks/leaks.h"

#include "analysis/leaks/explain/circumstances.h"
#include "analysis/leaks/explain/contents.h"
#include "analysis/leaks/explain/examples.h"
#include "analysis/leaks/explain/sentences.h"
#include "analysis/leaks/explain/sharing.h"
#include "analysis/leaks/judge/merging.h"
#include "base/os/bulk.h"

#include <math.h>

/* Room for as many accepted leaks as suspects. */
enum { MOST_TOLD = 2 * MOST_SUSPECTS };

/* What the steps hand on to each other. */
typedef struct inquiry {
    holding_list found;
    link_list links;
    finding *findings;
    naming names;
    unsigned accepted_kinds; /* a bit for each */
} inquiry;

static int faster_first(const void *left, const void *right) {
    const suspect *a = left;
    const suspect *b = right;
    double a_bytes = a->grown_bytes + a->native_grown_bytes;
    double b_bytes = b->grown_bytes + b->native_grown_bytes;
    return a_bytes != b_bytes ? COMPARE(b_bytes, a_bytes) : COMPARE(a->position, b->position);
}

void leaks_sort_suspects(leak_report *report) {
    array_sort(&report->suspects, faster_first);
}

static bool gather_suspects(leak_report *report, inquiry *work, const leak_query *query, hl_error *error) {
    for (uint32_t position = 1; position < work->found.all.count; position++) {
        finding *each = &work->findings[position];
        if (each->leader != position || each->judged != LEAKS) continue;
        if (finding_is_trifle(each, &work->found, position,
                              query->accepted.least_bytes > 0 || query->accepted.least_objects > 0)) {
            each->judged = TRIFLE;
        } else if (!array_push(&report->suspects, suspect_of(&work->names, position))) {
            return fail_memory(error);
        }
    }
    leaks_sort_suspects(report);
    return report->suspects.count == 0 || (suspects_name(&report->suspects, &work->names, error) &&
                                           suspects_find_contents(&report->suspects, &work->names, error) &&
                                           suspects_find_sharing(&report->suspects, &work->names, error));
}

static int by_size_of_change(const void *left, const void *right) {
    const holder_growth *a = left;
    const holder_growth *b = right;
    if ((a->judged >= TRIFLE) != (b->judged >= TRIFLE)) return a->judged >= TRIFLE ? -1 : 1;
    double a_bytes = fabs(a->grown_bytes) + fabs(a->native_grown_bytes);
    double b_bytes = fabs(b->grown_bytes) + fabs(b->native_grown_bytes);
    return a_bytes != b_bytes ? COMPARE(b_bytes, a_bytes) : COMPARE(a->position, b->position);
}

static int by_growth(const void *left, const void *right) {
    const holder_growth *a = left;
    const holder_growth *b = right;
    double a_bytes = a->grown_bytes + a->native_grown_bytes;
    double b_bytes = b->grown_bytes + b->native_grown_bytes;
    return a_bytes != b_bytes ? COMPARE(b_bytes, a_bytes) : COMPARE(a->position, b->position);
}

void leaks_sort_holders(leak_report *report) {
    array_sort(&report->holders, by_size_of_change);
    if (report->holders.count > MOST_HOLDERS) report->holders.count = MOST_HOLDERS;
    array_sort(&report->holders, by_growth);
}

static bool add_holder(leak_report *report, holder_growth term) {
    return (term.grown_bytes == 0 && term.native_grown_bytes == 0) || array_push(&report->holders, term);
}

static bool add_up(leak_report *report, const inquiry *work, hl_error *error) {
    const survey *taken = &report->taken;
    series garbage = survey_series(taken, 0, BYTES);
    series native_garbage = survey_series(taken, 0, NATIVE_BYTES);
    bool ok = add_holder(
        report, (holder_growth){.judged = AWAITS_COLLECTION,
                                .grown_bytes = series_change(&garbage, &taken->points),
                                .native_grown_bytes = series_change(&native_garbage, &taken->points)});
    for (const suspect *each = report->suspects.items;
         ok && each < report->suspects.items + report->suspects.count; each++) {
        const finding *whole = &work->findings[each->position];
        holder_growth term = {each->position,
                              each->holder,
                              each->path.items[each->path.count - 1].target,
                              whole->judged,
                              each->grown_bytes,
                              each->native_grown_bytes,
                              .threads = suspect_threads(each)};
        /* Its entries that come and go may have been fewer at the end. */
        holder_growth passing = {term.position, term.holder, term.type, FLUCTUATES,
                                 .grown_bytes =
                                     series_change(&whole->bytes, &taken->points) - each->grown_bytes};
        ok = add_holder(report, term) && add_holder(report, passing);
    }
    for (uint32_t position = 1; ok && position < work->found.all.count; position++) {
        const finding *each = &work->findings[position];
        if (each->leader != position || each->judged > TRIFLE) continue;
        uint32_t top = work->names.tops[position];
        ok = add_holder(report,
                        (holder_growth){position,
                                        survey_route(taken, blamed_for(taken, holder_of(taken, top)))->step,
                                        survey_route(taken, what_accumulates(&work->names, top))->step.target,
                                        each->judged, series_change(&each->bytes, &taken->points),
                                        series_change(&each->native_bytes, &taken->points), .threads = NULL});
    }
    leaks_sort_holders(report);
    return ok || fail_memory(error);
}

static void keep_suspects(leak_report *report, const finding *findings) {
    size_t kept = 0;
    for (size_t i = 0; i < report->suspects.count; i++) {
        suspect *each = &report->suspects.items[i];
        bool is_leak = findings[each->position].judged == LEAKS;
        report->found += is_leak;
        if (is_leak && kept < MOST_SUSPECTS && i < MOST_TOLD) {
            report->suspects.items[kept++] = *each;
        } else {
            suspect_free(each);
        }
    }
    report->suspects.count = kept;
}

static bool accepts(const inquiry *work, leak_kind kind) {
    return work->accepted_kinds >> kind & 1;
}

static void give_verdict(leak_report *report, const inquiry *work) {
    const survey *taken = &report->taken;
    series heap = held_bytes(taken);
    series buffers = {0};
    bool has_accepted = false;
    double doubled = 0;
    for (uint32_t position = 1; position < work->found.all.count; position++) {
        const finding *each = &work->findings[position];
        if (each->leader != position) continue;
        has_accepted |= each->judged == IGNORED;
        doubled += each->may_double ? series_change(&each->bytes, &taken->points) : 0;
        if (each->judged == IGNORED) series_add(&heap, &each->bytes, -1);
        if (each->judged != IGNORED) series_add(&buffers, &each->native_bytes, 1);
    }
    const resource_course *of = report->outlook.of;
    bool classes_rise = of[METASPACE].is_rising || of[CLASSES].is_rising;
    bool rises_otherwise = (classes_rise && !accepts(work, KIND_CLASSES) && !accepts(work, KIND_LOADERS)) ||
                           (of[THREADS].is_rising && !accepts(work, KIND_THREADS)) ||
                           of[DESCRIPTORS].is_rising || of[NATIVE].is_rising ||
                           matters_in_heap(doubled, series_last(&of[HEAP].values, &taken->points));
    bool rises =
        rises_otherwise || of[HEAP].is_rising || of[DIRECT_BUFFERS].is_rising || of[MAPPED_BUFFERS].is_rising;
    report->verdict = report->found > 0       ? VERDICT_LEAK
                      : rises || has_accepted ? VERDICT_GROWING
                                              : VERDICT_STEADY;
    report->is_accepted = report->found == 0 && has_accepted && !rises_otherwise &&
                          !heap_is_rising(&heap, &taken->points) && !heap_is_rising(&buffers, &taken->points);
}

static void look_ahead(leak_report *report) {
    double bytes = 0;
    double native_bytes = 0;
    for (size_t i = 0; i < report->suspects.count; i++) {
        bytes += report->suspects.items[i].grown_bytes;
        native_bytes += report->suspects.items[i].native_grown_bytes;
    }
    report->outlook = outlook_of(&report->taken, bytes, native_bytes);
}

/* Each costs a search of the last dump, so only the first are told. */
static bool tell_suspects(leak_report *report, hl_error *error) {
    const survey *taken = &report->taken;
    const value_table *values = report->suspects.count > 0 && source_has_values(taken->recording)
                                    ? snapshot_values(&report->taken.last.columns, error)
                                    : NULL;
    bool ok = error->status == HL_OK;
    for (size_t i = 0; ok && i < report->suspects.count && i < MOST_TOLD; i++) {
        suspect *each = &report->suspects.items[i];
        circumstances around = {0};
        each->severity =
            severity_of(&report->outlook, &taken->points, each->grown_bytes, each->native_grown_bytes);
        ok = circumstances_find(&around, each, taken, values) &&
             suspect_put_in_words(each, &around, &report->texts) &&
             (!values || examples_find(each, taken, values, &report->texts));
        circumstances_free(&around);
    }
    return ok || fail_memory(error);
}

static bool find_along(leak_report *report, const source *recording, const leak_query *query,
                       path_choice paths, hl_error *error) {
    *report = (leak_report){0};
    inquiry work = {0};
    bool ok = survey_take(&report->taken, recording, query->first_dump, query->last_dump, paths, error) &&
              holdings_find(&work.found, &report->taken, error) &&
              links_find(&work.links, &work.found, error) &&
              (work.findings = findings_judge(&work.found, &work.links, error)) &&
              (findings_merge(work.findings, &work.found, &work.links) || fail_memory(error)) &&
              naming_open(&work.names, &work.found, work.findings, error) &&
              gather_suspects(report, &work, query, error);
    if (ok) look_ahead(report);
    ok = ok && tell_suspects(report, error);
    for (size_t i = 0; ok && i < report->suspects.count; i++) {
        const suspect *each = &report->suspects.items[i];
        if (!is_accepted(each, &query->accepted, &report->taken.points)) continue;
        work.findings[each->position].judged = IGNORED;
        work.accepted_kinds |= 1U << each->kind;
    }
    if (ok && (ok = add_up(report, &work, error))) {
        keep_suspects(report, work.findings);
        give_verdict(report, &work);
    }
    naming_close(&work.names);
    bulk_free(work.findings);
    links_free(&work.links);
    holdings_free(&work.found);
    return ok && (!report->outlook.of[NATIVE].is_rising ||
                  find_cleaned_classes(report->cleaned, &report->taken) || fail_memory(error));
}

/* The owner alone may be a version of an immutable structure, so what holds that must be newborn too. */
static bool has_newborn_owner(const survey *taken, const suspect *leak) {
    const routed_dump *last = &taken->last;
    uint32_t owner = 0;
    for (uint32_t node = leak->example; node != 0 && last->tree->parents[node] != AT_START;
         node = last->tree->parents[node]) {
        if (leak->holder.kind == HL_POINTER_FIELD &&
            hop_into(last->heap, last->tree, node).field == leak->holder.field)
            owner = last->tree->parents[node];
    }
    if (owner == 0) return false;
    uint32_t above = owner;
    while (above != AT_START && last->heap->types[above] == last->heap->types[owner])
        above = last->tree->parents[above];
    size_t newest = taken->points.count - 1;
    return above != AT_START && taken->births[owner] == newest && taken->births[above] == newest;
}

/* An object that has just been born cannot have kept gaining anything. It may belong to a request that is
 * under way, and only have the shortest path to something old. */
bool leaks_find(leak_report *report, const source *recording, const leak_query *query, hl_error *error) {
    if (!find_along(report, recording, query, SHORTEST_PATHS, error)) return false;
    for (size_t i = 0; i < report->suspects.count; i++) {
        if (!has_newborn_owner(&report->taken, &report->suspects.items[i])) continue;
        leaks_free(report);
        return find_along(report, recording, query, OLDEST_PATHS, error);
    }
    return true;
}

void leaks_free(leak_report *report) {
    for (size_t i = 0; i < report->suspects.count; i++) suspect_free(&report->suspects.items[i]);
    array_free(&report->suspects);
    array_free(&report->holders);
    string_store_free(&report->texts);
    survey_free(&report->taken);
}
