/* The driver's events, by their ids. */
#ifndef GCSPY_DRIVER_EVENTS_H
#define GCSPY_DRIVER_EVENTS_H

enum { EVENT_DUMP, EVENT_GC_START, EVENT_GC_END };

#endif
