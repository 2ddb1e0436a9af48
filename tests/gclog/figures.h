#ifndef TESTS_GCLOG_FIGURES_H
#define TESTS_GCLOG_FIGURES_H

#include "tests/support/shell.h"

#include <math.h>

/* Written by java-fixtures/Collecting.java. */
#define LOGS "'" SOURCE_FOLDER "/tests/gclog/logs'"

static inline json_t *figures_of(const char *arguments) {
    return json_of(heaplapse("gclog --json %s", arguments));
}

/* NAN if it is absent. */
static inline double figure_in(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return value ? json_number_value(value) : NAN;
}

#define expect_figure(object, key, expected)                                             \
    cr_expect(fabs(figure_in(object, key) - (expected)) < 1e-3, "%s is %f, not %f", key, \
              figure_in(object, key), (double)(expected))

static inline const char *verdict_in(const json_t *figures) {
    return text_in(json_object_get(figures, "trend"), "verdict");
}

#endif
