#include "tests/support/jdks.h"

#include "base/containers/array.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_JDKS = 16 };

static jdk jdks[MAX_JDKS];
static size_t jdk_count;

/* From the header, since not every JDK has a release file. 0 if it is not a JDK. */
static int version_of(const char *home) {
    enum { CLASS_FILE_VERSION_OF_JAVA_0 = 44 };
    static const char key[] = "#define JVM_CLASSFILE_MAJOR_VERSION";
    char line[512];
    snprintf(line, sizeof line, "%s/include/classfile_constants.h", home);
    FILE *header = fopen(line, "r");
    int version = 0;
    while (header && version == 0 && fgets(line, sizeof line, header)) {
        if (strncmp(line, key, strlen(key)) != 0) continue;
        version = (int)strtol(line + strlen(key), NULL, 10) - CLASS_FILE_VERSION_OF_JAVA_0;
    }
    if (header) fclose(header);
    return version;
}

static void consider(const char *home) {
    jdk found = {.version = version_of(home)};
    size_t place = 0;
    while (place < jdk_count && jdks[place].version < found.version) place++;
    if (found.version == 0 || jdk_count == MAX_JDKS ||
        (place < jdk_count && jdks[place].version == found.version))
        return;
    snprintf(found.home, sizeof found.home, "%s", home);
    memmove(jdks + place + 1, jdks + place, (jdk_count++ - place) * sizeof *jdks);
    jdks[place] = found;
}

static void consider_variable(const char *name) {
    char homes[4096];
    snprintf(homes, sizeof homes, "%s", getenv(name) ? getenv(name) : "");
    for (char *rest = homes; rest;) consider(strsep(&rest, ":"));
}

static void consider_installed(void) {
    consider_variable("JAVA_HOME");
    glob_t installed = {0};
    glob("/usr/lib/jvm/*", 0, NULL, &installed);
    for (size_t i = 0; i < installed.gl_pathc; i++) consider(installed.gl_pathv[i]);
    globfree(&installed);
}

jdk *all_jdks(size_t *count) {
    if (jdk_count == 0) {
        consider_variable("HEAPLAPSE_JDKS");
        if (!getenv("HEAPLAPSE_FOREIGN_AGENT")) consider_installed();
    }
    *count = jdk_count;
    return jdks;
}

bool has_direct_engine(const jdk *java) {
    return java->version == 17 || java->version == 21 || java->version == 25 || java->version == 26;
}

jdk *jdks_with_each_engine(size_t *count) {
    static jdk both[2 * MAX_JDKS];
    memcpy(both, all_jdks(count), sizeof jdks);
    for (size_t i = 0; i < jdk_count; i++) {
        if (!has_direct_engine(&jdks[i])) continue;
        both[*count] = jdks[i];
        both[(*count)++].is_direct = true;
    }
    return both;
}

jdk *direct_jdks(size_t *count) {
    jdk *both = jdks_with_each_engine(count);
    *count -= jdk_count;
    return both + jdk_count;
}

jdk *sampled_engines(size_t *count) {
    static jdk ends[2];
    jdk *both = jdks_with_each_engine(count);
    if (getenv("HEAPLAPSE_MATRIX") || *count <= COUNT_OF(ends)) return both;
    ends[0] = both[0];
    ends[1] = both[*count - 1];
    *count = COUNT_OF(ends);
    return ends;
}

jdk *sampled_jdks(size_t *count) {
    jdk *all = all_jdks(count);
    size_t skipped = getenv("HEAPLAPSE_MATRIX") || *count == 0 ? 0 : *count - 1;
    *count -= skipped;
    return all + skipped;
}

bool is_turn_of(const jdk *java, size_t case_number) {
    size_t count = 0;
    const jdk *all = all_jdks(&count);
    return getenv("HEAPLAPSE_MATRIX") || count == 0 || all[case_number % count].version == java->version;
}

jdk *direct_matrix(size_t *count) {
    static const char *const collectors[] = {"G1", "Serial", "Parallel", "Shenandoah", "Z"};
    static const struct {
        int first_version;
        int last_version;
        const char *flags;
    } variants[] = {{17, 26, ""},
                    {17, 26, "-XX:-UseCompressedOops"},
                    {25, 26, "-XX:+UseCompactObjectHeaders"},
                    {25, 26, "-XX:+UseCompactObjectHeaders -XX:-UseCompressedOops"},
                    {25, 25, "-XX:LockingMode=1"},
                    {21, 21, "-XX:LockingMode=2"},
                    {25, 26, "-XX:ShenandoahGCMode=generational"},
                    {17, 21, "-XX:-UseCompressedClassPointers -XX:ObjectAlignmentInBytes=16"}};
    static jdk cells[MAX_JDKS * COUNT_OF(collectors) * COUNT_OF(variants)];
    size_t suitable = 0;
    const jdk *found = direct_jdks(&suitable);
    *count = 0;
    for (size_t i = 0; i < suitable * COUNT_OF(variants) * COUNT_OF(collectors); i++) {
        size_t collector = i % COUNT_OF(collectors);
        size_t variant = i / COUNT_OF(collectors) % COUNT_OF(variants);
        const jdk *java = &found[i / COUNT_OF(collectors) / COUNT_OF(variants)];
        const char *name = collectors[collector];
        bool is_concurrent = strcmp(name, "Shenandoah") == 0 || strcmp(name, "Z") == 0;
        bool is_for_shenandoah = strstr(variants[variant].flags, "Shenandoah");
        bool is_sampled = collector == variant % COUNT_OF(collectors) || (is_concurrent && variant == 0) ||
                          is_for_shenandoah;
        if (java->version < variants[variant].first_version ||
            java->version > variants[variant].last_version ||
            (java->version == 17 && strcmp(name, "Z") == 0) ||
            (is_for_shenandoah && strcmp(name, "Shenandoah") != 0) ||
            !(getenv("HEAPLAPSE_MATRIX") || is_sampled))
            continue;
        jdk *cell = &cells[(*count)++];
        *cell = *java;
        snprintf(cell->flags, sizeof cell->flags,
                 "-XX:-PrintWarnings -XX:+UnlockExperimentalVMOptions -XX:+Use%sGC %s%s", name,
                 variants[variant].flags,
                 java->version == 21 && strcmp(name, "Z") == 0 ? " -XX:+ZGenerational" : "");
    }
    return cells;
}

jdk *direct_collectors(size_t *count) {
    static const char *const flags[] = {"-XX:+UseG1GC", "-XX:+UseShenandoahGC", "-XX:+UseZGC"};
    static jdk cells[MAX_JDKS * COUNT_OF(flags)];
    size_t suitable = 0;
    const jdk *found = direct_jdks(&suitable);
    *count = 0;
    for (size_t i = 0; i < suitable * COUNT_OF(flags); i++) {
        const jdk *java = &found[i / COUNT_OF(flags)];
        const char *flag = flags[i % COUNT_OF(flags)];
        bool is_zgc = strstr(flag, "UseZGC");
        if (is_zgc && java->version == 17) continue;
        jdk *cell = &cells[(*count)++];
        *cell = *java;
        snprintf(cell->flags, sizeof cell->flags, "%s%s", flag,
                 is_zgc && java->version == 21 ? " -XX:+ZGenerational" : "");
    }
    return cells;
}

const jdk *newest_jdk(void) {
    size_t count = 0;
    const jdk *found = all_jdks(&count);
    cr_assert(count > 0, "no JDK found; set HEAPLAPSE_JDKS");
    return &found[count - 1];
}

const char *java_command(const jdk *java) {
    return text_of("'%s/bin/java' -Xmx256m -XX:-UsePerfData %s -cp '" BUILD_FOLDER "/fixtures'", java->home,
                   java->flags);
}

program *start_jvm(const jdk *java, const char *arguments) {
    program *jvm = program_start("%s %s", java_command(java), arguments);
    jvm->is_direct = java->is_direct;
    return when_ready(jvm);
}

program *start_recorded_jvm(const jdk *java, const char *options, const char *arguments) {
    return start_jvm(java, text_of("-agentpath:" AGENT "=file=a.lapse,interval=off,%s%s %s",
                                   java->is_direct ? "engine=direct," : "engine=tags,", options, arguments));
}

program *start_database(const jdk *java) {
    program *server = program_start("'%s/bin/java' -Xmx256m -Dh2.bindAddress=127.0.0.1 -cp " H2_JAR
                                    " org.h2.tools.Server -tcp -tcpPort 0 -ifNotExists -baseDir .",
                                    java->home);
    server->is_direct = java->is_direct;
    const char *greeting = program_read_line(server);
    long port = strtol(strrchr(greeting, ':') + 1, NULL, 10);
    succeeds(shell(
        "'%s/bin/java' -cp " H2_JAR " org.h2.tools.Shell -user sa -password '' "
        "-url 'jdbc:h2:tcp://127.0.0.1:%ld/mem:shop;DB_CLOSE_DELAY=-1' -sql \"create table orders(id int "
        "primary key, name varchar) as select x, 'order ' || x from system_range(1, 20000); "
        "create index by_name on orders(name)\"",
        java->home, port));
    return server;
}

void attach_to(const program *jvm, const char *flags) {
    succeeds(heaplapse("attach %d --file a.lapse --interval off %s%s", jvm->pid,
                       jvm->is_direct ? "--engine direct " : "--engine tags ", flags));
}

void dump_of(const program *jvm) {
    /* The sanitizers take longer to start than most dumps take. */
    succeeds(shell("'" PRODUCT_FOLDER "/heaplapse' dump %d", jvm->pid));
}

void stop_recording(const program *jvm) {
    succeeds(heaplapse("stop %d", jvm->pid));
}

bool is_recording(const program *jvm) {
    return heaplapse("status %d", jvm->pid).status == 0;
}

program *record_values(const jdk *java, const char *options, int dumps) {
    program *jvm = start_recorded_jvm(java, options, "Values");
    for (int i = 0; i < dumps; i++) {
        program_ask(jvm, "leak");
        dump_of(jvm);
    }
    stop_recording(jvm);
    return jvm;
}

void dump_hprof(const jdk *java, const program *jvm, const char *flags, const char *path) {
    succeeds(shell("'%s/bin/jcmd' %d GC.heap_dump %s \"$PWD/%s\" && test -s %s", java->home, jvm->pid, flags,
                   path, path));
}

json_t *largest_of(const char *path, const char *type) {
    return row_in(json_of(heaplapse("dominators %s --json --class '%s'", path, type)), "objects", 0);
}
