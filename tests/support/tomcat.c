#include "tests/support/tomcat.h"

#define TOMCAT_JARS "$(ls /usr/share/java/tomcat10-*[a-z].jar | grep -v embed | tr '\\n' :)"

static const jdk *compile(void) {
    const jdk *java = newest_jdk();
    succeeds(shell("test -d app || { mkdir -p app/WEB-INF/classes && f='" SOURCE_FOLDER
                   "/java-fixtures' && c=" TOMCAT_JARS " && "
                   "'%s/bin/javac' -Xlint:all,-path,-deprecation -Werror -cp $c -d . \"$f\"/tomcat/*.java "
                   "\"$f/Commands.java\" && mv ShopServlet* app/WEB-INF/classes; }",
                   java->home));
    return java;
}

program *start_tomcat(const char *options) {
    return start_recorded_jvm(compile(), options, "-cp .:" TOMCAT_JARS " Container");
}

program *start_tomcat_with(const char *flags) {
    return start_jvm(compile(), text_of("%s -cp .:" TOMCAT_JARS " Container", flags));
}

void dump_tomcat_under_load(const program *server, const char *port, const char *path) {
    const char *load =
        text_of("curl -fs --noproxy '*' -Z --parallel-max 8 'http://127.0.0.1:%s%s?n=[1-300]'", port, path);
    succeeds(
        shell("%s >/dev/null && { %s >/dev/null & " CLI " dump %d && wait $!; }", load, load, server->pid));
}
