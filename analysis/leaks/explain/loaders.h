/* The loader of a suspect whose path ends at a class or a loader. */
#ifndef ANALYSIS_LEAKS_EXPLAIN_LOADERS_H
#define ANALYSIS_LEAKS_EXPLAIN_LOADERS_H

#include "analysis/leaks/explain/suspect.h"

/* Its class, its name or web application if values were recorded, and the package of most of its classes. */
void put_loader(buffer *out, const suspect *leak, const survey *taken, const value_table *values);

/* The step by which the path first reaches that loader, one of its classes or an instance of one. */
void put_pin(buffer *out, const suspect *leak, const survey *taken);

#endif
