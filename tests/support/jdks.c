#include "tests/support/jdks.h"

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

jdk *all_jdks(size_t *count) {
    if (jdk_count == 0) {
        consider_variable("HEAPLAPSE_JDKS");
        consider_variable("JAVA_HOME");
        glob_t installed = {0};
        glob("/usr/lib/jvm/*", 0, NULL, &installed);
        for (size_t i = 0; i < installed.gl_pathc; i++) consider(installed.gl_pathv[i]);
        globfree(&installed);
    }
    *count = jdk_count;
    return jdks;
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
    return when_ready(program_start("%s %s", java_command(java), arguments));
}

program *start_recorded_jvm(const jdk *java, const char *options, const char *arguments) {
    return start_jvm(java,
                     text_of("-agentpath:" AGENT "=file=a.lapse,interval=off,%s %s", options, arguments));
}

void attach_to(const program *jvm, const char *flags) {
    succeeds(heaplapse("attach %d --file a.lapse --interval off %s", jvm->pid, flags));
}

void dump_of(const program *jvm) {
    succeeds(heaplapse("dump %d", jvm->pid));
}

void stop_recording(const program *jvm) {
    succeeds(heaplapse("stop %d", jvm->pid));
}

bool is_recording(const program *jvm) {
    return heaplapse("status %d", jvm->pid).status == 0;
}
