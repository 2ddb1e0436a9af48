#include "analysis/leaks/judge/findings.h"

#include "analysis/leaks/judge/class_loading.h"
#include "analysis/leaks/measure/trend.h"
#include "base/os/bulk.h"

#include <math.h>

/* What growth must reach where no old object vouches for it. */
enum { NOTICEABLE_TURNOVER_BYTES = 64 << 10 };

typedef struct trial {
    const holding_list *found;
    const points *at;
    uint32_t position;
    const holding *held;
    double repeats;
    double living_keys;
} trial;

static double deaths_before(const holding *held, size_t point) {
    return held->of[OBJECTS].at[point - 1] - held->of[STAYED].at[point];
}

static double births_before(const holding *held, size_t point) {
    return held->of[OBJECTS].at[point] - held->of[STAYED].at[point];
}

static points without_last(const points *at) {
    points fewer = *at;
    fewer.count--;
    return fewer;
}

/* The most that outlived one dump and yet did not last. */
static double old_deaths(const trial *self) {
    double most = 0;
    for (size_t point = 1; point + 1 < self->at->count; point++)
        most = fmax(most, self->held->of[STAYED].at[point] - self->held->of[KEPT].at[point - 1]);
    return most;
}

/* Several generations have outlived a dump and are still there, and few that did so have died. */
static bool keeps_generations(const trial *self) {
    const series *kept = &self->held->of[KEPT];
    size_t generations = 0;
    for (size_t point = 1; point + 1 < self->at->count; point++)
        generations += kept->at[point] > kept->at[point - 1];
    points before = without_last(self->at);
    return generations >= 2 && sustained_growth(kept, &before) >= 2 * old_deaths(self);
}

/* Copies that a reader still holds can blur one count of a tree's parts and not the other. This is the other,
 * if it gained a like amount. */
static const series *second_fill(const holding *held, const points *at) {
    const series *fill = holding_fill(held, at);
    const series *other = fill == &held->links ? &held->of[ELEMENTS] : &held->links;
    return series_change(other, at) >= series_change(fill, at) / 2 ? other : fill;
}

static double bytes_dead_for_each_born(const holding *held, size_t point) {
    double stayed = held->of[STAYED_BYTES].at[point];
    return (held->of[BYTES].at[point - 1] - stayed) / fmax(1, held->of[BYTES].at[point] - stayed);
}

/* Entries still come, but others have begun to leave for them. Those take their bytes along, unlike the nodes
 * that a map replaces when it resizes. */
static bool has_hit_its_bound(const trial *self) {
    size_t last = self->at->count - 1;
    double turnover = deaths_before(self->held, last) / fmax(1, births_before(self->held, last));
    bool has_begun = true;
    for (size_t point = 1; point < last; point++)
        has_begun &=
            deaths_before(self->held, point) <= turnover / 3 * fmax(1, births_before(self->held, point));
    double old = self->held->of[STAYED].at[last - 1] - self->held->of[KEPT].at[last - 2];
    double pace = fmax(last_step_share(holding_fill(self->held, self->at), self->at),
                       last_step_share(second_fill(self->held, self->at), self->at));
    return fmin(turnover, bytes_dead_for_each_born(self->held, last)) >= 0.125 &&
           old >= deaths_before(self->held, last) / 4 && pace < (has_begun ? 0.9 : 0.1);
}

/* A small array of the program's own that keeps its size, such as a ring of recent values, holds what fits.
 */
static bool has_fixed_room(const trial *self) {
    const survey *taken = self->found->taken;
    const tally *first = &taken->tallies[0][self->held->head];
    const tally *last = &taken->tallies[self->at->count - 1][self->held->head];
    return hl_class_kind(survey_route(taken, self->held->head)->step.target) == HL_REFERENCE_ARRAY &&
           series_change(&self->held->links, self->at) <= 0 && first->of[OBJECTS] > 0 &&
           first->of[BYTES] == last->of[BYTES] && last->of[BYTES] <= SMALL_ARRAY_BYTES * last->of[OBJECTS];
}

/* Most of it goes when references are cleared, and no references that outstay that pile up. */
static bool awaits_collection(const trial *self) {
    return series_change(&self->held->of[WAITING_BYTES], self->at) >=
               series_change(&self->held->of[BYTES], self->at) / 2 &&
           series_change(&self->held->of[WAITING_BYTES], self->at) > 0 &&
           !(trend_of(&self->held->of[REFERENCES], self->at) == RISING &&
             sustained_growth(&self->held->of[REFERENCES], self->at) >= FEW_ENTRIES);
}

/* Short-lived entries can drown a leak, which then shows in those that outlive a dump. */
static bool stayers_pile_up(const trial *self) {
    points later = without_last(self->at);
    series stayers = {0};
    size_t steps_with_deaths = 0;
    double deaths = 0;
    for (size_t point = 1; point < self->at->count; point++) {
        stayers.at[point - 1] = self->held->of[STAYED].at[point];
        steps_with_deaths += deaths_before(self->held, point) > 0;
        deaths += deaths_before(self->held, point);
    }
    double growth = series_change(&stayers, &later);
    double outlived_two = self->held->of[KEPT].at[self->at->count - 3] - self->held->of[KEPT].at[0];
    return series_last(holding_fill(self->held, self->at), self->at) >= FEW_ENTRIES &&
           steps_with_deaths * 2 >= later.count && deaths >= growth / 4 && outlived_two >= growth / 8 &&
           old_deaths(self) <= outlived_two / 4 && trend_of(&stayers, &later) == RISING;
}

/* Its arrays grow, and neither their number nor what they point to accounts for that. */
static bool has_larger_arrays(const trial *self) {
    series size = holding_size(self->held);
    double growth = series_change(&size, self->at);
    const survey *taken = self->found->taken;
    const series *objects = &self->held->of[OBJECTS];
    double entries = series_change(objects, self->at) * series_last(&size, self->at) /
                         fmax(1, series_last(objects, self->at)) +
                     32 * series_change(&self->held->of[ELEMENTS], self->at);
    series heads = survey_series(taken, self->held->head, OBJECTS);
    bool are_arrays_few = series_last(&heads, self->at) <= heads.at[1];
    bool is_array = survey_route(taken, self->held->head)->step.target->flags & HL_CLASS_ARRAY;
    bool gains_nothing =
        is_array && series_change(&self->held->of[ELEMENTS], self->at) <= 0 &&
        series_change(&self->held->of[OBJECTS], self->at) <= fmax(FEW_ENTRIES, series_last(&heads, self->at));
    return growth >= NOTICEABLE_BYTES && are_arrays_few && (entries < growth / 2 || gains_nothing);
}

static bool swells(const trial *self) {
    series size = holding_size(self->held);
    return has_larger_arrays(self) &&
           (keeps_doubling(&size, self->at) ||
            (trend_of(&size, self->at) == RISING && rises_beyond_chance(&size, self->at)));
}

static bool may_double(const trial *self) {
    const series *bytes = &self->held->of[BYTES];
    return has_larger_arrays(self) && bytes->at[0] > 0 &&
           series_last(bytes, self->at) >= 1.4 * bytes->at[0] && trend_of(bytes, self->at) != NOT_RISING;
}

static trend trend_of_fill(const holding *held, const points *at) {
    return trend_of(second_fill(held, at), at) == RISING ? RISING : trend_of(holding_fill(held, at), at);
}

/* Unless its objects last, the repeats may be in copies of a tree's pages that readers happen to hold. */
static bool keeps_repeating(const trial *self) {
    const series *pointers = &self->held->of[POINTERS];
    double gained = series_change(pointers, self->at);
    double new_objects = series_last(&self->held->of[OBJECTS], self->at) - self->held->of[KEPT].at[0];
    return self->repeats >= gained / 2 && gains_only_pointers(self->held, self->at) &&
           trend_of(pointers, self->at) == RISING &&
           (new_objects < gained / 4 || rises_beyond_chance(pointers, self->at));
}

static bool has_evidence(const trial *self, growth_form *form) {
    const series *fill = holding_fill(self->held, self->at);
    series size = holding_size(self->held);
    trend filling = trend_of_fill(self->held, self->at);
    if (filling == RISING && !gains_only_pointers(self->held, self->at)) {
        if (keeps_generations(self)) return *form = BY_ENTRIES, true;
        if (rises_beyond_chance(fill, self->at) && series_change(fill, self->at) >= FEW_ENTRIES &&
            series_change(&size, self->at) >= NOTICEABLE_TURNOVER_BYTES)
            return *form = stayers_pile_up(self) ? BY_ENTRIES : BY_BACKLOG, true;
    }
    if (stayers_pile_up(self)) return *form = BY_STAYERS, true;
    /* Small entries that come and go can hide large ones that stay. */
    if (series_change(fill, self->at) >= FEW_ENTRIES &&
        trend_of(&self->held->entry_bytes, self->at) == RISING && filling != SLOWING && filling != LEVELLED &&
        keeps_generations(self) && series_change(&self->held->of[OBJECTS], self->at) > 0)
        return *form = BY_ENTRIES, true;
    if (keeps_repeating(self)) return *form = BY_REPEATS, true;
    return *form = BY_SIZE, swells(self);
}

static judgement judge_without_evidence(const trial *self) {
    series size = holding_size(self->held);
    const series *fill = holding_fill(self->held, self->at);
    bool has_room = series_last(fill, self->at) > 0;
    switch (trend_of(&size, self->at)) {
    case NOT_RISING: return series_change(&size, self->at) < 0 ? SHRANK : FLUCTUATES;
    case LEVELLED: return may_double(self) ? TOO_EARLY : LEVELLED_OFF;
    case SLOWING: return SLOWS;
    default: break;
    }
    if (!has_room && self->held->gained > 0) return BOUNDED;
    return has_room && series_change(fill, self->at) <= 0 &&
                   series_change(&self->held->of[OBJECTS], self->at) > 0
               ? FLUCTUATES
               : TOO_EARLY;
}

static judgement judge(const trial *self, growth_form *form) {
    bool has_grown = series_change(&self->held->of[BYTES], self->at) > 0;
    bool is_leak = has_evidence(self, form);
    if (has_grown && is_class_loading(self->found, self->position, is_leak)) return CLASS_LOADING;
    if (awaits_collection(self)) return AWAITS_COLLECTION;
    double gained = series_change(holding_fill(self->held, self->at), self->at);
    if (gained > 0 && self->living_keys >= gained / 2) return FOLLOWS_KEYS;
    if (self->held->is_moved_in) return MOVED;
    if (!is_leak) return judge_without_evidence(self);
    if (*form == BY_SIZE) return LEAKS;
    return has_hit_its_bound(self) ? LEVELLED_OFF : has_fixed_room(self) ? BOUNDED : LEAKS;
}

/* At the first point nothing has stayed yet, so the second stands for it. */
static series stayers_of(series values) {
    values.at[0] = values.at[1];
    return values;
}

static finding finding_of(const trial *self) {
    const holding *held = self->held;
    finding result = {.leader = self->position,
                      .is_rising = trend_of_fill(held, self->at) == RISING,
                      .bytes = held->of[BYTES],
                      .native_bytes = held->of[NATIVE_BYTES],
                      .entry_objects = held->entry_objects,
                      .entry_bytes = held->entry_bytes,
                      .loaders_gained = held->loaders_gained};
    result.judged = judge(self, &result.form);
    result.may_double = result.judged == TOO_EARLY && may_double(self);
    if (result.judged != LEAKS) result.form = BY_ENTRIES;
    if (result.form == BY_STAYERS) {
        result.entry_objects = stayers_of(held->of[STAYED]);
        result.entry_bytes = stayers_of(held->of[STAYED_BYTES]);
    } else if (result.form == BY_SIZE) {
        result.entry_objects = held->of[OBJECTS];
        result.entry_bytes = held->of[BYTES];
    } else if (result.form == BY_REPEATS) {
        result.entry_objects = held->of[POINTERS];
        result.entry_bytes = (series){0};
        series_add(&result.entry_bytes, &held->of[POINTERS],
                   source_layout(self->found->taken->recording).reference_bytes);
    }
    return result;
}

finding *findings_judge(const holding_list *found, const link_list *links, hl_error *error) {
    finding *all = NULL;
    if (!BULK(all, found->all.count, error)) return NULL;
    const holding_link *link = links->all.items;
    for (uint32_t position = 1; position < found->all.count; position++) {
        trial self = {found, &found->taken->points, position, &found->all.items[position],
                      .repeats = links->repeats[position]};
        for (; link && link < links->all.items + links->all.count && link->from <= position; link++)
            self.living_keys += link->is_weak && link->from == position ? link->count : 0;
        all[position] =
            self.held->leader == position ? finding_of(&self) : (finding){.leader = self.held->leader};
    }
    return all;
}

bool finding_is_trifle(const finding *each, const holding_list *found, uint32_t position,
                       bool has_own_measure) {
    const survey *taken = found->taken;
    const points *at = &taken->points;
    const holding *held = &found->all.items[position];
    const hop *head = &survey_route(taken, held->head)->step;
    series size = each->entry_bytes;
    series_add(&size, &each->native_bytes, 1);
    double bytes = sustained_growth(&size, at);
    double entries = sustained_growth(
        each->form == BY_STAYERS || each->form == BY_REPEATS ? &each->entry_objects : holding_fill(held, at),
        at);
    double live = (double)source_dump(taken->recording, at->dumps[at->count - 1])->end.counts.bytes;
    bool are_threads = head->start == FROM_ROOT && head->root_kind == HL_ROOT_THREAD;
    if (bytes >= WEIGHTY_BYTES || each->loaders_gained >= WEIGHTY_LOADERS ||
        (are_threads && entries >= WEIGHTY_THREADS))
        return false;
    if (bytes < NOTICEABLE_BYTES && sustained_growth(&each->entry_objects, at) < FEW_ENTRIES) return true;
    bool is_share =
        bytes >= live / WEIGHTY_SHARE_OF_HEAP && (entries >= FEW_ENTRIES || bytes >= NOTICEABLE_BYTES);
    return !has_own_measure && !is_share && entries < WEIGHTY_ENTRIES_A_DUMP * series_last(&at->rounds, at);
}
