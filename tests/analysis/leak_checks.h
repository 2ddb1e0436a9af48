/* What the tests of leaks share. The recording is a.lapse. */
#ifndef TESTS_ANALYSIS_LEAK_CHECKS_H
#define TESTS_ANALYSIS_LEAK_CHECKS_H

#include "tests/support/jdks.h"

/* Has a fixture work for so many rounds, each with a dump labelled as in round-3. */
void record_rounds(const jdk *java, const char *options, const char *fixture, int rounds);

/* One of the publicly reported leaks in reported_leaks.tsv. */
typedef struct reported_leak {
    const char *name;
    const char *blame;
} reported_leak;

const reported_leak *reported_leaks(size_t *count);

/* The first suspect has this in its holder, its path or its text. */
bool blames(const json_t *report, const char *blame);

json_t *leak_report_of(const char *flags);
size_t suspect_count(const json_t *report);
bool has_verdict(const json_t *report, const char *verdict);

/* A member as JSON text. */
const char *member_text(const json_t *object, const char *key);

/* The holders' growth and the unexplained make up the whole. */
void expect_sum_adds_up(const json_t *report, const char *context);

/* It may be growing, and only then is it not told that there is no leak. */
void expect_no_suspect(const char *context);

#endif
