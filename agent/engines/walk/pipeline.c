#include "agent/engines/walk/pipeline.h"

#include "base/os/clock.h"
#include "base/os/pages.h"
#include "base/os/quiet_thread.h"
#include "format/events/primitive.h"

#define STEPS_BYTES (sizeof(step) * PIPELINE_CHUNKS * CHUNK_STEPS)

_Static_assert(sizeof(step) * (CHUNK_STEPS - 1) >= sizeof(int64_t) * HL_MAX_ARRAY_ELEMENTS,
               "an array fits a chunk");

static bool deliver_contents(const hub *listeners, const step *next) {
    hl_primitive type = (hl_primitive)next->primitive;
    if (next->kind == STEP_ARRAY)
        return hub_array(
            listeners, &(hl_array){next->to, type, next->index, (uint32_t)next->from, next + 1, next->size});
    return hub_value(listeners,
                     &(hl_value){next->to, type, (int64_t)next->size, next->kind == STEP_STATIC_VALUE,
                                 next->index, next->holder, NULL});
}

static size_t width_of(const step *next) {
    return next->kind == STEP_ARRAY
               ? 1 + steps_for(next->from * primitive_bytes((hl_primitive)next->primitive))
               : 1;
}

bool step_deliver(const hub *listeners, const step *next) {
    if (next->kind >= STEP_VALUE) return deliver_contents(listeners, next);
    if (next->sighting != SEEN_ALREADY) {
        hl_object object = {next->to, next->size, next->type, next->sighting == SEEN_RETURNED};
        bool ok =
            next->sighting == SEEN_NEW ? hub_new_obj(listeners, &object) : hub_surv_obj(listeners, &object);
        if (!ok) return false;
    }
    hl_pointer pointer = {.from = next->from,
                          .to = next->to,
                          .kind = (hl_pointer_kind)next->kind,
                          .strength = (hl_strength)next->strength,
                          .index = next->index,
                          .holder = next->holder};
    return next->kind == 0 || hub_ptr(listeners, &pointer);
}

static step *chunk_at(const pipeline *line, uint64_t position) {
    return line->steps + position % PIPELINE_CHUNKS * CHUNK_STEPS;
}

static void *deliver_chunks(void *argument) {
    pipeline *line = argument;
    pthread_mutex_lock(&line->lock);
    while (!line->closing) {
        if (line->delivered == line->submitted) {
            pthread_cond_wait(&line->changed, &line->lock);
            continue;
        }
        const step *steps = chunk_at(line, line->delivered);
        size_t count =
            line->discarding || line->refused ? 0 : line->chunk_sizes[line->delivered % PIPELINE_CHUNKS];
        pthread_mutex_unlock(&line->lock);
        size_t done = 0;
        while (done < count && step_deliver(line->listeners, &steps[done])) done += width_of(&steps[done]);
        pthread_mutex_lock(&line->lock);
        line->refused |= done < count;
        line->delivered++;
        pthread_cond_broadcast(&line->changed);
    }
    pthread_mutex_unlock(&line->lock);
    return NULL;
}

bool pipeline_open(pipeline *line, const hub *listeners, hl_error *error) {
    void *steps = pages_create(STEPS_BYTES, SMALL_PAGES);
    if (!steps) return fail_memory(error);
    *line = (pipeline){.listeners = listeners, .steps = steps};
    pthread_mutex_init(&line->lock, NULL);
    condition_init(&line->changed);
    if (quiet_thread_start(&line->thread, "heaplapse-write", deliver_chunks, line, error)) return true;
    pages_free(line->steps, STEPS_BYTES);
    line->steps = NULL;
    return false;
}

void pipeline_close(pipeline *line) {
    if (!line->steps) return;
    pthread_mutex_lock(&line->lock);
    line->closing = true;
    pthread_cond_broadcast(&line->changed);
    pthread_mutex_unlock(&line->lock);
    pthread_join(line->thread, NULL);
    pthread_cond_destroy(&line->changed);
    pthread_mutex_destroy(&line->lock);
    pages_free(line->steps, STEPS_BYTES);
    line->steps = NULL;
}

/* With the lock held. */
static void submit(pipeline *line) {
    if (!line->at) return;
    line->chunk_sizes[line->submitted % PIPELINE_CHUNKS] =
        (size_t)(line->at - chunk_at(line, line->submitted));
    line->submitted++;
    line->at = line->end = NULL;
    pthread_cond_broadcast(&line->changed);
}

static bool is_full(const pipeline *line) {
    return line->submitted - line->delivered == PIPELINE_CHUNKS;
}

static uint64_t writers_processor_ns(const pipeline *line) {
    clockid_t clock = 0;
    return pthread_getcpuclockid(line->thread, &clock) == 0 ? clock_read_ns(clock) : 0;
}

/* While the writer is compressing, it is not the disk that keeps the walk waiting. */
bool pipeline_advance(pipeline *line) {
    pthread_mutex_lock(&line->lock);
    submit(line);
    for (uint64_t now = monotonic_ns(); is_full(line) && line->patience_ns > 0 && now < *line->deadline;) {
        uint64_t span = line->patience_ns < *line->deadline - now ? line->patience_ns : *line->deadline - now;
        uint64_t before = writers_processor_ns(line);
        condition_wait_until(&line->changed, &line->lock, now + (span < SECOND ? span : SECOND));
        uint64_t worked = writers_processor_ns(line) - before;
        uint64_t waited = monotonic_ns() - now;
        uint64_t idled = waited > worked ? waited - worked : 0;
        line->patience_ns -= idled < line->patience_ns ? idled : line->patience_ns;
        now += waited;
    }
    bool has_room = !is_full(line) && !line->refused;
    if (has_room) {
        line->at = chunk_at(line, line->submitted);
        line->end = line->at + CHUNK_STEPS;
    }
    pthread_mutex_unlock(&line->lock);
    return has_room;
}

bool pipeline_drain(pipeline *line, bool discard) {
    pthread_mutex_lock(&line->lock);
    line->discarding = discard;
    submit(line);
    while (line->delivered != line->submitted) pthread_cond_wait(&line->changed, &line->lock);
    /* A small heap then touches only the first chunks. */
    line->delivered = line->submitted = 0;
    line->discarding = false;
    bool ok = !line->refused;
    pthread_mutex_unlock(&line->lock);
    return ok;
}
