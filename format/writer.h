/* What the agent and the commands can do with a writer, beyond the public interface. */
#ifndef FORMAT_WRITER_H
#define FORMAT_WRITER_H

#include "format/output.h"

/* It writes version 2. It keeps the numbers that dumps come with, which must rise, and the births. If the
 * store has no room for a dump, dump_end stops without an error, and dump_abandoned must follow. Null if
 * memory is short. */
hl_writer *writer_create_sorted(output_store store);

/* Borrowed. */
section_output *writer_output(hl_writer *writer);

/* Of the last dump that was finished. */
const hl_dump_end *writer_totals(const hl_writer *writer);

/* Fails it as a write with this errno value would. */
void writer_fail(hl_writer *writer, int problem);

/* Between dumps: passes on the definitions that wait. */
bool writer_flush(hl_writer *writer);

/* Between dumps: the store is now this empty file. All objects of the next dump are new. */
bool writer_restart(hl_writer *writer, int fd);

/* Between dumps: ends the file as it is, without ending the recording. writer_restart must follow. */
void writer_close_file(hl_writer *writer, const hl_recording_end *end);

#endif
