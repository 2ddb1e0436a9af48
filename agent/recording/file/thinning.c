#include "agent/recording/file/thinning.h"

#include "agent/recording/file/spacing.h"

#include <string.h>

/* Each dump that is kept is read and written in full, at some 20 million entries a second. A count under the
 * format's limit for changes in a row lets a tight budget do with one whole dump. */
enum {
    MOST_KEPT = 1000,
    MOST_KEPT_ON_ONE_WHOLE = 100,
    LEAST_KEPT = 32,
    LAYERS_THAT_CALL_FOR_THINNING = CHAIN_MAX_LAYERS - 2
};
#define MOST_ENTRIES_COPIED UINT64_C(1500000000)

static uint64_t less(uint64_t amount, uint64_t taken) {
    return amount > taken ? amount - taken : 0;
}

static uint64_t least_of(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t latest_entries(const hl_writer *writer) {
    return 1 + writer_totals(writer)->counts.objects + writer_totals(writer)->pointers;
}

uint64_t least_file_bytes(hl_writer *writer) {
    const section_output *out = writer_output(writer);
    const layer_cost *whole = &out->at.whole;
    double graph = out->at.layers.layers.count > 1
                       ? (double)whole->bytes * (double)latest_entries(writer) / (double)(whole->entries + 1)
                       : 0;
    return out->definitions.size + writer_totals(writer)->file_bytes + (uint64_t)graph;
}

/* The size at which to thin leaves room for one more whole dump and for a copy of that, if the budget allows.
 */
static uint64_t most_file_bytes(const thinner *self) {
    uint64_t least = least_file_bytes(self->writer);
    uint64_t budget = less(self->budget, self->reserve);
    uint64_t roomy = least_of(less(budget, 2 * least), budget / 5 * 3);
    uint64_t tight = (budget + least) / 3;
    return roomy > tight ? roomy : tight;
}

bool thinning_is_due(const thinner *self) {
    return atomic_load(&self->file->written) > most_file_bytes(self) ||
           writer_output(self->writer)->at.layers.layers.count == LAYERS_THAT_CALL_FOR_THINNING;
}

typedef struct copy_store {
    file_sink file;
    uint64_t most_bytes;
    const thinning_order *order;
    file_sink *original;
    bool may_spill;
    bool is_over; /* most_bytes */
    hl_error stop;
} copy_store;

static int copy_write(void *context, const void *bytes, size_t size) {
    return file_sink_write(&((copy_store *)context)->file, bytes, size);
}

static bool copy_has_room(void *context, uint64_t bytes, bool is_closing, hl_error *why) {
    (void)is_closing;
    copy_store *self = context;
    if (self->stop.status != HL_OK) return (*why = self->stop), false;
    self->is_over |= atomic_load(&self->file.written) + bytes > self->most_bytes;
    return !self->is_over || fail(why, HL_OVER_LIMIT, "the copy does not fit");
}

/* A thread that waits for a last dump sees from the progress that the recorder is alive. */
static bool copy_may_hold(void *context, uint64_t bytes) {
    copy_store *self = context;
    const thinning_order *order = self->order;
    atomic_fetch_add(&self->original->progress, 1);
    if (!order->goes_on(order->context)) error_set(&self->stop, HL_CANCELLED, "the copy was cancelled");
    if (bytes > order->spare_memory && !self->may_spill)
        error_set(&self->stop, HL_NO_MEMORY, "there is too little native memory to spare");
    return bytes <= order->spare_memory;
}

static bool fail_file(const copy_store *store, int problem, hl_error *error) {
    return problem == 0 || fail(error, HL_IO_ERROR, "%.300s: %s", store->file.path, strerror(problem));
}

static bool copy_chosen(thinner *self, const excerpt *chosen, copy_store *store, hl_error *error) {
    section_output *live = writer_output(self->writer);
    if (!fail_file(store, file_sink_open_successor(&store->file, self->file), error)) return false;
    hl_writer *copy = writer_create_sorted((output_store){copy_write, store, store->file.fd, copy_has_room,
                                                          copy_may_hold, live->store.cheap_whole_bytes});
    bool ok =
        (copy || fail_memory(error)) && excerpt_copy(chosen, copy, false, error) &&
        copy_has_room(store, 0, false, error) &&
        (file_sink_check(self->file) == FILE_IN_PLACE || fail(error, HL_CANCELLED, "the file has gone")) &&
        fail_file(store, file_sink_take_over(self->file, &store->file), error);
    if (ok) output_take_over(live, writer_output(copy));
    hl_writer_free(copy);
    file_sink_discard(&store->file);
    return ok;
}

static size_t first_guess(const thinner *self, const excerpt *all, uint64_t room) {
    const section_output *out = writer_output(self->writer);
    size_t count = all->dumps.count;
    uint64_t each = self->bytes_per_dump
                        ? self->bytes_per_dump
                        : 2 * less(atomic_load(&self->file->written), least_file_bytes(self->writer)) / count;
    uint64_t affordable = LEAST_KEPT + MOST_ENTRIES_COPIED / latest_entries(self->writer);
    uint64_t most = out->at.whole.bytes > out->store.cheap_whole_bytes ? MOST_KEPT_ON_ONE_WHOLE : MOST_KEPT;
    size_t guess = least_of(least_of(2 + room / (each + 1), affordable), most);
    size_t landmarks = count_landmarks(all->dumps.items, count);
    return least_of(guess > landmarks ? guess : landmarks, count);
}

/* It takes at most half of what the disk has free, which the program may need too. */
static bool thin_surveyed(thinner *self, excerpt *all, const thinning_order *order, hl_error *error) {
    uint64_t least = least_file_bytes(self->writer);
    uint64_t span = less(most_file_bytes(self), least);
    uint64_t free_bytes = less(self->budget, atomic_load(&self->file->written));
    uint64_t disk_bytes = file_sink_disk_room(self->file) / 2;
    if (disk_bytes < least_of(free_bytes, least + span / 5 * 4))
        return fail(error, HL_IO_ERROR, "its disk has too little room for the copy");
    file_sink_trim(self->file);
    size_t landmarks = count_landmarks(all->dumps.items, all->dumps.count);
    for (size_t most = first_guess(self, all, span / 2); most > 0;
         most = most > landmarks && most * 2 / 3 < landmarks ? landmarks : most * 2 / 3) {
        copy_store store = {.most_bytes = most > 2 ? least_of(free_bytes, least + span / 5 * 4)
                                                   : least_of(free_bytes, disk_bytes),
                            .order = order,
                            .original = self->file,
                            .may_spill =
                                order->is_urgent || writer_output(self->writer)->at.layers.layers.count == 0};
        choose_dumps(all->dumps.items, all->dumps.count, most);
        if (copy_chosen(self, all, &store, error)) {
            self->bytes_per_dump = most > 2 ? less(atomic_load(&self->file->written), least) / most : 0;
            self->has_dropped_landmarks |= most < landmarks;
            return true;
        }
        if (!store.is_over) return false;
        *error = (hl_error){0};
    }
    return fail(error, HL_OVER_LIMIT, "not even one dump fits beside the file");
}

bool thin(thinner *self, const thinning_order *order, hl_error *error) {
    excerpt all = {self->file->fd, UINT32_MAX, order->goes_on, order->context,
                   .births.most_latecomers = 1 + order->spare_memory / 256};
    bool ok = excerpt_survey(&all, error) &&
              (all.dumps.count > 0 || fail(error, HL_OVER_LIMIT, "the file has no dump")) &&
              thin_surveyed(self, &all, order, error);
    excerpt_free(&all);
    return ok;
}
