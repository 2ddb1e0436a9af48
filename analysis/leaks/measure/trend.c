#include "analysis/leaks/measure/trend.h"

#include <math.h>

enum { LEAST_RISES = LEAST_POINTS - 1 };

/* A series against one clock. Step i leads to point i. */
typedef struct course {
    const double *values;
    const double *clock;
    size_t last;
    bool weighs_growth; /* its typical pace is that of most of its growth, and not of most of its time */
} course;

static course by_time(const series *values, const points *at) {
    return (course){values->at, at->ms.at, at->count - 1, false};
}

static course by_rounds(const series *values, const points *at) {
    return (course){values->at, at->follows_rounds ? at->rounds.at : at->ms.at, at->count - 1, false};
}

static double pace_between(course run, size_t from, size_t to) {
    return (run.values[to] - run.values[from]) / (run.clock[to] - run.clock[from]);
}

static double pace_of(course run, size_t step) {
    return pace_between(run, step - 1, step);
}

/* Whole steps that cover about a third of the time. */
static size_t recent_start(course run) {
    size_t start = run.last - 1;
    while (start > 0 && run.clock[run.last] - run.clock[start] < 0.3 * (run.clock[run.last] - run.clock[0]))
        start--;
    return start;
}

/* The median pace of the steps in which it rose. */
static double typical_pace(course run) {
    double typical = 0;
    for (size_t step = 1; step <= run.last; step++) {
        double balance = 0;
        for (size_t other = 1; other <= run.last; other++) {
            const double *weights = run.weighs_growth ? run.values : run.clock;
            double weight = pace_of(run, other) > 0 ? weights[other] - weights[other - 1] : 0;
            balance += pace_of(run, other) <= pace_of(run, step) ? weight : -weight;
        }
        if (pace_of(run, step) > 0 && balance >= 0 && (typical == 0 || pace_of(run, step) < typical))
            typical = pace_of(run, step);
    }
    return typical;
}

typedef struct movement {
    size_t rises;        /* without bursts that dwarf all that came after them */
    double rising_share; /* of the time up to its last rise */
    double deepest_fall;
    double earlier_peak; /* before the recent steps */
    double longest_rest; /* before a rise */
    double last_rest;
} movement;

static movement movement_of(course run) {
    movement moved = {.earlier_peak = run.values[0]};
    double peak = run.values[0];
    double least_rise = typical_pace(run) / 8;
    double burst = 20 * fmax(typical_pace(run), pace_between(run, recent_start(run), run.last));
    double rising_time = 0;
    for (size_t step = 1; step <= run.last; step++) {
        peak = fmax(peak, run.values[step]);
        moved.deepest_fall = fmax(moved.deepest_fall, peak - run.values[step]);
        if (step <= recent_start(run)) moved.earlier_peak = peak;
        if (pace_of(run, step) > least_rise) {
            moved.rises += pace_of(run, step) < burst;
            moved.longest_rest = fmax(moved.longest_rest, moved.last_rest);
            moved.last_rest = 0;
            rising_time += run.clock[step] - run.clock[step - 1];
            moved.rising_share = rising_time / (run.clock[step] - run.clock[0]);
        } else {
            moved.last_rest += run.clock[step] - run.clock[step - 1];
        }
    }
    return moved;
}

/* Nearly every step is slower than those before it, as when a cache fills with keys that come at random. */
static bool slows_throughout(course run) {
    size_t slower = 0;
    size_t pairs = 0;
    for (size_t early = 1; early < run.last; early++) {
        for (size_t late = early + 1; late <= run.last; late++, pairs++)
            slower += pace_of(run, late) < 0.9 * pace_of(run, early);
    }
    return pairs >= LEAST_RISES && slower * 20 >= pairs * 17 &&
           pace_of(run, run.last) <= 0.6 * pace_of(run, 1);
}

static double growth_at_pace(course run) {
    double pace = fmax(typical_pace(run), pace_between(run, recent_start(run), run.last));
    return fmin(run.values[run.last] - run.values[0], pace * run.clock[run.last]);
}

static trend judge_course(course run) {
    double growth = growth_at_pace(run);
    if (growth <= 0) return NOT_RISING;
    movement moved = movement_of(run);
    if (moved.deepest_fall > growth / 4)
        return run.values[run.last] - moved.earlier_peak > moved.deepest_fall / 2 ? UNCLEAR : NOT_RISING;
    double recent = pace_between(run, recent_start(run), run.last) / (typical_pace(run) * moved.rising_share);
    if (recent <= 0.1) return moved.last_rest > moved.longest_rest ? LEVELLED : UNCLEAR;
    if (recent < 0.45 || slows_throughout(run)) return SLOWING;
    return moved.rises >= LEAST_RISES || moved.rises == run.last ? RISING : UNCLEAR;
}

/* A trickle after a burst may be a leak. If it is none, it is noise beside that burst. */
static trend trend_along(course run) {
    if (judge_course(run) == RISING) return RISING;
    run.weighs_growth = true;
    trend moved = judge_course(run);
    return moved == RISING ? UNCLEAR : moved;
}

trend trend_of(const series *values, const points *at) {
    trend in_time = trend_along(by_time(values, at));
    trend in_rounds = at->follows_rounds ? trend_along(by_rounds(values, at)) : in_time;
    return in_time > in_rounds ? in_time : in_rounds;
}

double recent_pace(const series *values, const points *at) {
    course run = by_time(values, at);
    return pace_between(run, recent_start(run), run.last);
}

double sustained_growth(const series *values, const points *at) {
    return growth_at_pace(by_rounds(values, at));
}

double last_step_share(const series *values, const points *at) {
    course time = by_time(values, at);
    course rounds = by_rounds(values, at);
    return typical_pace(time) > 0 ? fmax(pace_of(time, time.last) / typical_pace(time),
                                         pace_of(rounds, rounds.last) / typical_pace(rounds))
                                  : 0;
}

/* The fewer the steps, the more alike they must be. */
static bool is_even(course run) {
    double leeway = run.last <= 3 ? 0.1 : run.last == 4 ? 0.25 : 0.5;
    bool is_near = true;
    for (size_t step = 1; is_near && step <= run.last; step++)
        is_near = fabs(pace_of(run, step) / typical_pace(run) - 1) <= leeway;
    return is_near;
}

bool rises_evenly(const series *values, const points *at) {
    return is_even(by_time(values, at)) || is_even(by_rounds(values, at));
}

bool rises_beyond_chance(const series *values, const points *at) {
    for (size_t step = 1; step < at->count; step++) {
        if (values->at[step] <= values->at[step - 1]) return false;
    }
    bool keeps_pace = sustained_growth(values, at) >= series_change(values, at) / 2;
    return (keeps_pace && series_last(values, at) >= 2 * values->at[0]) || rises_evenly(values, at);
}

bool rises_in_bursts(const series *values, const points *at) {
    bool has_rested = false;
    for (size_t step = 2; step < at->count; step++)
        has_rested |= values->at[step] == values->at[step - 1] && values->at[step] > values->at[0];
    return has_rested && last_step_share(values, at) >= 0.25 && series_last(values, at) >= 2 * values->at[0];
}

bool keeps_doubling(const series *values, const points *at) {
    course run = by_rounds(values, at);
    movement moved = movement_of(run);
    return moved.deepest_fall <= series_change(values, at) / 64 && moved.rises >= 2 &&
           moved.last_rest <= run.clock[run.last] / 2 && series_last(values, at) >= 3 * values->at[0];
}
