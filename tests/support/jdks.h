/* The JDKs to test with: those in $HEAPLAPSE_JDKS (homes joined by colons), $JAVA_HOME and /usr/lib/jvm. With
 * $HEAPLAPSE_FOREIGN_AGENT, an agent for another processor, only the first count. */
#ifndef TESTS_SUPPORT_JDKS_H
#define TESTS_SUPPORT_JDKS_H

#include "tests/support/program.h"

#include <criterion/parameterized.h>

typedef struct jdk {
    int version;
    char home[256];
    char flags[256]; /* that every JVM of this test gets */
    bool is_direct;  /* the engine of its recordings */
} jdk;

/* One for each version, oldest first. Not for freeing. */
jdk *all_jdks(size_t *count);
const jdk *newest_jdk(void);

bool has_direct_engine(const jdk *java);

/* Those that the direct engine runs on, set to use it; and all of both lists. */
jdk *direct_jdks(size_t *count);
jdk *jdks_with_each_engine(size_t *count);

/* For slow tests. With $HEAPLAPSE_MATRIX set, each JDK with each engine. Otherwise the oldest with tags, and
 * the newest that has the direct engine with that. */
jdk *sampled_engines(size_t *count);

/* Likewise each JDK, or else the newest. */
jdk *sampled_jdks(size_t *count);

/* Of the cases of a slow test that runs on each JDK: all with $HEAPLAPSE_MATRIX set, and otherwise they take
 * turns. */
bool is_turn_of(const jdk *java, size_t case_number);

/* The direct engine's JDKs with the collectors, layouts and ways of locking that it supports: all of them
 * with $HEAPLAPSE_MATRIX set, and otherwise each once. */
jdk *direct_matrix(size_t *count);

/* Those JDKs with each kind of collector that it treats in a way of its own: G1, Shenandoah and ZGC. */
jdk *direct_collectors(size_t *count);

/* A test that runs once on each JDK, which it knows as `java`. */
#define TEST_ON_JDKS(list, suite, name)                \
    ParameterizedTestParameters(suite, name) {         \
        size_t count = 0;                              \
        jdk *found = list(&count);                     \
        return cr_make_param_array(jdk, found, count); \
    }                                                  \
    ParameterizedTest(const jdk *java, suite, name)
#define TEST_ON_EACH_JDK(suite, name) TEST_ON_JDKS(all_jdks, suite, name)
#define TEST_WITH_EACH_ENGINE(suite, name) TEST_ON_JDKS(jdks_with_each_engine, suite, name)

/* The start of a command line that runs a fixture. */
const char *java_command(const jdk *java);

/* `arguments` are the JVM's flags, the fixture and its arguments. Both return once it is ready. */
program *start_jvm(const jdk *java, const char *arguments);
program *start_recorded_jvm(const jdk *java, const char *options, const char *arguments);

#define H2_JAR "/usr/share/java/h2.jar"

/* From Debian's package, which scripts/test unpacks if it is not installed. */
#define VISUALVM_JAR "'" PRODUCT_FOLDER "/visualvm-heap.jar'"

/* The H2 server, with an indexed table in memory. */
program *start_database(const jdk *java);

/* Each must succeed. Recordings go to the file a.lapse, with dumps on request unless the options differ. */
void attach_to(const program *jvm, const char *flags);
void dump_of(const program *jvm);
void stop_recording(const program *jvm);

/* Records so many commands to the fixture Values, with a dump after each, and stops. It is still running. */
program *record_values(const jdk *java, const char *options, int dumps);

/* Has jcmd write the file, with these flags. */
void dump_hprof(const jdk *java, const program *jvm, const char *flags, const char *path);

/* The largest of a class in the last dump, from dominators. */
json_t *largest_of(const char *path, const char *type);

bool is_recording(const program *jvm);

#endif
