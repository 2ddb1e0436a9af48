/* A program loads classes as it first needs them, and the JVM and the JDK keep a few records for each. That
 * is bounded by the program's code, unless the program makes the classes. */
#ifndef ANALYSIS_LEAKS_JUDGE_CLASS_LOADING_H
#define ANALYSIS_LEAKS_JUDGE_CLASS_LOADING_H

#include "analysis/leaks/attribute/holdings.h"

enum { RECORDS_FOR_A_CLASS = 4, LEAST_MADE_CLASSES = 50 };

/* `is_leak` is whether it would be one otherwise. */
bool is_class_loading(const holding_list *found, uint32_t position, bool is_leak);

/* Whether its entries are the classes of a loader. */
bool holds_classes(const survey *taken, uint32_t head);

#endif
