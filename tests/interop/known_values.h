/* What any file with the values of java-fixtures/Values.java must show in its last dump. */
#ifndef TESTS_INTEROP_KNOWN_VALUES_H
#define TESTS_INTEROP_KNOWN_VALUES_H

#include "tests/support/jdks.h"

void expect_known_values(const char *path);
void expect_known_waste(const char *path);

#endif
