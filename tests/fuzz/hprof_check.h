/* Whatever the HPROF reader accepts must be a sound recording. */
#ifndef TESTS_FUZZ_HPROF_CHECK_H
#define TESTS_FUZZ_HPROF_CHECK_H

#include "analysis/export/hprof_export.h"
#include "analysis/export/rows.h"
#include "analysis/verify/verify.h"
#include "analysis/waste/waste.h"
#include "hprof/import.h"

#include <sys/mman.h>
#include <unistd.h>

static int store_bytes(void *fd, const void *bytes, size_t size) {
    return write(*(int *)fd, bytes, size) == (ssize_t)size ? 0 : 1;
}

/* An array that is cut short still has its whole length in an export. */
static int take_a_little(void *total, const void *bytes, size_t size) {
    (void)bytes;
    return (*(size_t *)total += size) > 8 << 20;
}

static bool drop_row(void *context, table_id table, const cell *cells) {
    (void)context, (void)table, (void)cells;
    return true;
}

static bool can_be_analysed(const source *recording) {
    hl_error error = {0};
    verifier checker = {0};
    hl_listener listener = verifier_listener(&checker);
    waste_report report;
    bool ok = waste_find(&report, recording, 1, &error) &&
              source_play(recording, 1, 1, &listener, 1, &error) &&
              rows_export(recording, 1, 1, &(row_sink){NULL, drop_row}, &error);
    waste_free(&report);
    verifier_free(&checker);
    return ok &&
           (hprof_export(recording, 1, take_a_little, &(size_t){0}, &error) || error.status != HL_NO_MEMORY);
}

/* The reader's status, or HL_STOPPED if what it delivered is not sound. */
static hl_status check_hprof(const uint8_t *bytes, size_t size) {
    int fd = memfd_create("imported", 0);
    hl_writer *writer = hl_writer_create(store_bytes, &fd);
    hub listeners = {0};
    hub_add(&listeners, hl_writer_listener(writer));
    hl_status status = hprof_import(bytes, size, 16, &listeners, &(hl_error){0});
    hub_free(&listeners);
    hl_writer_free(writer);
    source recording;
    bool is_open = source_open(&recording, fd, &(hl_error){0});
    if ((status == HL_OK || status == HL_TRUNCATED) && !(is_open && can_be_analysed(&recording)))
        status = HL_STOPPED;
    source_close(&recording);
    return status;
}

#endif
