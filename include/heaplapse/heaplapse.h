/* The whole library. */
#ifndef HEAPLAPSE_HEAPLAPSE_H
#define HEAPLAPSE_HEAPLAPSE_H

#include <heaplapse/gcspy.h>
#include <heaplapse/parser.h>
#include <heaplapse/writer.h>

#endif
