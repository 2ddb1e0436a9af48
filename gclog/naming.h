/* The kind and the cause of an event, from its name in either form of log. */
#ifndef GCLOG_NAMING_H
#define GCLOG_NAMING_H

#include "gclog/event.h"

/* Adds words to the kind. Then of the brackets after them, each goes to the kind or the cause, or is dropped.
 */
void take_name(const char **at, gc_event *event);
void take_qualifiers(const char **at, gc_event *event);

/* Past the words with which Shenandoah turns the pause under way into a full collection, or null. The pause
 * keeps its name. */
const char *end_of_upgrade(const char *text);

/* As much as fits. */
void name_append(char name[GC_NAME_BYTES], const char *text);

/* The one collector that has such an event, if only one has. */
gc_collector collector_of_event(const gc_event *event);

/* The same for text that begins with the name of a generation. */
gc_collector collector_of_generation(const char *text);

#endif
