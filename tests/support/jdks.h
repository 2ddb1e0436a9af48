/* The JDKs to test with: those in $HEAPLAPSE_JDKS (homes joined by colons), $JAVA_HOME and /usr/lib/jvm. */
#ifndef TESTS_SUPPORT_JDKS_H
#define TESTS_SUPPORT_JDKS_H

#include "tests/support/program.h"

#include <criterion/parameterized.h>

typedef struct jdk {
    int version;
    char home[256];
    char flags[256]; /* that every JVM of this test gets */
} jdk;

/* One for each version, oldest first. Not for freeing. */
jdk *all_jdks(size_t *count);
const jdk *newest_jdk(void);

/* A test that runs once on each JDK, which it knows as `java`. */
#define TEST_ON_EACH_JDK(suite, name)                  \
    ParameterizedTestParameters(suite, name) {         \
        size_t count = 0;                              \
        jdk *found = all_jdks(&count);                 \
        return cr_make_param_array(jdk, found, count); \
    }                                                  \
    ParameterizedTest(const jdk *java, suite, name)

/* The start of a command line that runs a fixture. */
const char *java_command(const jdk *java);

/* `arguments` are the JVM's flags, the fixture and its arguments. Both return once it is ready. */
program *start_jvm(const jdk *java, const char *arguments);
program *start_recorded_jvm(const jdk *java, const char *options, const char *arguments);

/* Each must succeed. Recordings go to the file a.lapse, with dumps on request unless the options differ. */
void attach_to(const program *jvm, const char *flags);
void dump_of(const program *jvm);
void stop_recording(const program *jvm);

bool is_recording(const program *jvm);

#endif
