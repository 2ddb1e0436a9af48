#include "analysis/gc/chart.h"

enum { MOST_POINTS = 6000, POINTS_AFTER_MERGING = 4000 };

static bool merge(chart_point *into, const chart_point *next, double width) {
    if (width == 0 || floor(fmax(0, into->from) / width) != floor(fmax(0, next->from) / width)) return false;
    *into = (chart_point){fmin(into->from, next->from),
                          fmax(into->to, next->to),
                          fmax(into->longest_ns, next->longest_ns),
                          into->total_ns + next->total_ns,
                          fmax(into->before, next->before),
                          fmin(into->after, next->after),
                          fmax(into->committed, next->committed),
                          next->longest_ns > into->longest_ns ? next->group : into->group};
    return true;
}

static void thin_out(chart_series *series) {
    chart_point *points = series->points.items;
    while (series->points.count > POINTS_AFTER_MERGING) {
        series->width = series->width > 0 ? 2 * series->width : 1.0 / 1024;
        size_t kept = 1;
        for (size_t i = 1; i < series->points.count; i++) {
            if (!merge(&points[kept - 1], &points[i], series->width)) points[kept++] = points[i];
        }
        series->points.count = kept;
    }
}

static bool add_point(chart_series *series, const chart_point *point) {
    if (series->points.count == MOST_POINTS) thin_out(series);
    return (series->points.count > 0 &&
            merge(&series->points.items[series->points.count - 1], point, series->width)) ||
           array_push(&series->points, *point);
}

bool chart_add(gc_chart *self, const gc_event *event, double at, size_t group) {
    double ns = isnan(event->ns) ? 0 : event->ns;
    chart_point point = {
        at,   isnan(event->at) ? at : at + ns / 1e9, ns, ns, event->before, event->after, event->committed,
        group};
    if (!isnan(event->after) && !add_point(&self->rows[CHART_HEAP], &point)) return false;
    chart_row row = event->type == GC_PAUSE ? CHART_PAUSES : CHART_CONCURRENT;
    return add_point(&self->rows[event->type == GC_STALL ? CHART_STALLS : row], &point);
}

bool chart_break(gc_chart *self) {
    const chart_series *heap = &self->rows[CHART_HEAP];
    if (heap->points.count == 0 || self->breaks.count == MOST_POINTS) return true;
    return array_push(&self->breaks, heap->points.items[heap->points.count - 1].from);
}

void chart_free(gc_chart *self) {
    array_free(&self->breaks);
    for (size_t i = 0; i < CHART_ROWS; i++) array_free(&self->rows[i].points);
}
