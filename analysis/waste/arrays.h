/* Arrays and boxes that could be saved, by the field that holds them. */
#ifndef ANALYSIS_WASTE_ARRAYS_H
#define ANALYSIS_WASTE_ARRAYS_H

#include "analysis/waste/waste.h"

/* After the report has its routes and values. */
bool waste_find_in_arrays(waste_report *report, hl_error *error);

#endif
