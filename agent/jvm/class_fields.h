/* A class's fields, and the numbers that a heap walk gives them. */
#ifndef AGENT_JVM_CLASS_FIELDS_H
#define AGENT_JVM_CLASS_FIELDS_H

#include "agent/jvm/classes.h"

/* Takes a prepared class whose record lists its interfaces. Those, and its superclass, must have fields. */
bool class_fields_learn(const jvm *vm, jclass type, class_record *record, hl_error *error);

/* Frees their names and keeps their numbers. */
void class_fields_drop(class_record *record);

#endif
