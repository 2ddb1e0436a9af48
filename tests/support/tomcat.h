/* A web application on Debian's Tomcat, in java-fixtures/tomcat. */
#ifndef TESTS_SUPPORT_TOMCAT_H
#define TESTS_SUPPORT_TOMCAT_H

#include "tests/support/jdks.h"

program *start_tomcat(const char *options);

/* Sends some hundred requests for the path, and takes a dump while it sends as many again. */
void dump_tomcat_under_load(const program *server, const char *port, const char *path);

#endif
