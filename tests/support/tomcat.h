/* A web application on Debian's Tomcat, in java-fixtures/tomcat. */
#ifndef TESTS_SUPPORT_TOMCAT_H
#define TESTS_SUPPORT_TOMCAT_H

#include "tests/support/jdks.h"

/* With these options of the agent, or with these flags of the JVM and no agent. */
program *start_tomcat(const char *options);
program *start_tomcat_with(const char *flags);

/* Sends some hundred requests for the path, and takes a dump while it sends as many again. */
void dump_tomcat_under_load(const program *server, const char *port, const char *path);

#endif
