/* Whatever the HPROF reader accepts must be a sound recording. */
#ifndef TESTS_FUZZ_HPROF_CHECK_H
#define TESTS_FUZZ_HPROF_CHECK_H

#include "analysis/export/hprof_export.h"
#include "analysis/tables/all_rows.h"
#include "analysis/verify/verify.h"
#include "analysis/waste/waste.h"
#include "snapshot/snapshot.h"

#include <sys/mman.h>
#include <unistd.h>

/* An array that is cut short still has its whole length in an export. */
static int take_a_little(void *total, const void *bytes, size_t size) {
    (void)bytes;
    return (*(size_t *)total += size) > 8 << 20;
}

static bool drop_row(void *context, table_id table, const cell *cells) {
    (void)context, (void)table, (void)cells;
    return true;
}

static bool can_be_analysed(source *recording) {
    hl_error error = {0};
    waste_report report;
    bool ok = waste_find(&report, recording, 1, &error) &&
              rows_export(recording, 1, 1, &(row_sink){NULL, drop_row}, &error);
    waste_free(&report);
    return ok &&
           (hprof_export(recording, 1, take_a_little, &(size_t){0}, &error) || error.status != HL_NO_MEMORY);
}

static bool totals_match(const source *recording, const hl_dump_end *streamed) {
    const hl_dump_end *counted = &source_dump(recording, 1)->end;
    return counted->counts.objects == streamed->counts.objects &&
           counted->counts.bytes == streamed->counts.bytes && counted->pointers == streamed->pointers &&
           counted->roots == streamed->roots;
}

/* The reader's status, or HL_STOPPED if what it delivered is not sound, or the stream and the snapshot
 * disagree. */
static hl_status check_hprof(const uint8_t *bytes, size_t size) {
    input file = {"a.hprof", "a.hprof", memfd_create("hprof", 0), .is_hprof = true};
    verifier checker = {0};
    summary streamed = {0};
    const hl_listener listeners[] = {verifier_listener(&checker), summary_listener(&streamed)};
    hl_error ending = {0};
    if (write(file.fd, bytes, size) == (ssize_t)size)
        input_stream(&file, (stream_choice){0}, listeners, COUNT_OF(listeners), &ending);
    hl_status status = ending.status;
    source recording;
    bool is_open = source_open(&recording, &file, NULL, (watcher){0}, &(hl_error){0});
    if (is_open != (status == HL_OK || status == HL_TRUNCATED) ||
        (is_open && !(can_be_analysed(&recording) && totals_match(&recording, &streamed.dumps.items->end))))
        status = HL_STOPPED;
    source_close(&recording);
    summary_free(&streamed);
    verifier_free(&checker);
    input_close(&file);
    return status;
}

#endif
