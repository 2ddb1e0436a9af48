#include "analysis/leaks/trend.h"

void series_add(series *sum, const series *part) {
    for (size_t i = 0; i < MOST_POINTS; i++) sum->at[i] += part->at[i];
}

typedef struct movement {
    size_t rises;
    size_t last_rise; /* the point that it led to */
    double risen;
    double fallen;
    double median_step;
} movement;

static movement movement_of(const series *values, size_t points) {
    movement result = {0};
    double sorted[MOST_POINTS] = {0};
    for (size_t i = 1; i < points; i++) {
        double step = (double)values->at[i] - (double)values->at[i - 1];
        result.rises += step > 0;
        if (step > 0) result.last_rise = i;
        *(step > 0 ? &result.risen : &result.fallen) += step > 0 ? step : -step;
        size_t place = i - 1;
        for (; place > 0 && sorted[place - 1] > step; place--) sorted[place] = sorted[place - 1];
        sorted[place] = step;
    }
    result.median_step = sorted[(points - 2) / 2];
    return result;
}

bool rises_steadily(const series *values, size_t points) {
    movement moved = movement_of(values, points);
    size_t steps = points - 1;
    size_t recent_steps = (steps + 2) / 3;
    double recent_rate =
        ((double)values->at[steps] - (double)values->at[steps - recent_steps]) / (double)recent_steps;
    return moved.rises >= LEAST_POINTS - 1 && moved.rises * 5 >= steps * 3 &&
           moved.fallen <= moved.risen / 8 && recent_rate > 0 && recent_rate >= 0.45 * moved.median_step;
}

bool rises_every_time(const series *values, size_t points) {
    return movement_of(values, points).rises == points - 1;
}

bool has_levelled_off(const series *values, size_t points) {
    return (double)values->at[points - 1] - (double)values->at[points - 2] <=
           movement_of(values, points).median_step / 10;
}

bool keeps_doubling(const series *values, size_t points) {
    movement moved = movement_of(values, points);
    return moved.fallen == 0 && moved.rises >= 2 && moved.last_rise >= points / 2 &&
           values->at[points - 1] / 3 >= values->at[0];
}
