#include "cli/view/jobs.h"

#include "base/os/clock.h"
#include "base/os/quiet_thread.h"
#include "cli/output/output.h"

#include <string.h>

enum { MOST_HEAVY = 2, MOST_REMEMBERED = 200, MOST_REMEMBERED_BYTES = 256 << 20 };
#define ASK_WAIT (300 * MILLISECOND)
#define FORGOTTEN_AFTER (2 * SECOND)

typedef struct job {
    job_board *board;
    buffer key; /* the version and then the words */
    bool is_heavy;
    job_stage stage;
    uint32_t dump;
    uint32_t dump_count;
    uint64_t last_asked;
    size_t askers;
    bool was_dropped;
    subcommand_result result;
} job;

void jobs_open(job_board *board) {
    *board = (job_board){0};
    pthread_mutex_init(&board->lock, NULL);
    condition_init(&board->changed);
}

static void forget(job_board *board, size_t position) {
    job *old = board->jobs.items[position];
    board->jobs.items[position] = board->jobs.items[--board->jobs.count];
    subcommand_result_free(&old->result);
    buffer_free(&old->key);
    free(old);
}

void jobs_close(job_board *board) {
    pthread_mutex_lock(&board->lock);
    board->is_closing = true;
    while (board->threads > 0) pthread_cond_wait(&board->changed, &board->lock);
    pthread_mutex_unlock(&board->lock);
    while (board->jobs.count > 0) forget(board, 0);
    array_free(&board->jobs);
}

/* With the lock held. */
static bool is_wanted(job *self) {
    self->was_dropped |= self->board->is_closing || monotonic_ns() - self->last_asked > FORGOTTEN_AFTER;
    return !self->was_dropped;
}

static bool watch(void *context, uint32_t dump, uint32_t dump_count) {
    job *self = context;
    pthread_mutex_lock(&self->board->lock);
    self->dump = dump;
    self->dump_count = dump_count;
    bool goes_on = is_wanted(self);
    pthread_mutex_unlock(&self->board->lock);
    return goes_on;
}

static void run_child(job *self) {
    size_t version_size = strlen((const char *)self->key.bytes) + 1;
    buffer words = {.bytes = self->key.bytes + version_size, .size = self->key.size - version_size};
    subcommand_run_words(&self->result, &words, watch, self);
}

static void *work(void *argument) {
    job *self = argument;
    job_board *board = self->board;
    pthread_mutex_lock(&board->lock);
    while (self->is_heavy && board->heavy_running == MOST_HEAVY && is_wanted(self))
        condition_wait_until(&board->changed, &board->lock, monotonic_ns() + ASK_WAIT);
    if (!self->was_dropped) {
        self->stage = JOB_RUNNING;
        board->heavy_running += self->is_heavy;
        pthread_mutex_unlock(&board->lock);
        run_child(self);
        pthread_mutex_lock(&board->lock);
        board->heavy_running -= self->is_heavy;
    }
    self->stage = self->result.has_succeeded ? JOB_SUCCEEDED : JOB_FAILED;
    board->threads--;
    pthread_cond_broadcast(&board->changed);
    pthread_mutex_unlock(&board->lock);
    return NULL;
}

static bool is_idle(const job *self) {
    return self->stage >= JOB_SUCCEEDED && self->askers == 0;
}

static void make_room(job_board *board) {
    for (;;) {
        size_t oldest = SIZE_MAX;
        size_t bytes = 0;
        for (size_t i = 0; i < board->jobs.count; i++) {
            const job *each = board->jobs.items[i];
            if (!is_idle(each)) continue;
            bytes += each->result.output.size;
            if (oldest == SIZE_MAX || each->last_asked < board->jobs.items[oldest]->last_asked) oldest = i;
        }
        if (oldest == SIZE_MAX || (board->jobs.count < MOST_REMEMBERED && bytes < MOST_REMEMBERED_BYTES))
            return;
        forget(board, oldest);
    }
}

/* Takes over the key. */
static job *find_or_start(job_board *board, buffer key, bool is_heavy) {
    for (size_t i = 0; i < board->jobs.count; i++) {
        job *each = board->jobs.items[i];
        if (each->was_dropped || each->key.size != key.size ||
            memcmp(each->key.bytes, key.bytes, key.size) != 0)
            continue;
        buffer_free(&key);
        return each;
    }
    make_room(board);
    job *fresh = malloc(sizeof *fresh);
    require_memory(fresh && array_push(&board->jobs, fresh));
    *fresh = (job){.board = board, .key = key, .is_heavy = is_heavy};
    pthread_t thread;
    hl_error error = {0};
    if (quiet_thread_start(&thread, "analysis", work, fresh, &error)) {
        pthread_detach(thread);
        board->threads++;
    } else {
        fresh->stage = JOB_FAILED;
        buffer_put_string(&fresh->result.complaint, error.message);
    }
    return fresh;
}

job_news jobs_ask(job_board *board, const job_order *order) {
    buffer key = {0};
    buffer_put(&key, order->version, strlen(order->version) + 1);
    buffer_put(&key, order->words.bytes, order->words.size);
    require_memory(!key.failed);
    pthread_mutex_lock(&board->lock);
    job *found = find_or_start(board, key, order->is_heavy);
    found->askers++;
    found->last_asked = monotonic_ns();
    for (uint64_t until = found->last_asked + ASK_WAIT;
         found->stage < JOB_SUCCEEDED && monotonic_ns() < until;)
        condition_wait_until(&board->changed, &board->lock, until);
    found->askers--;
    job_news news = {found->stage, found->dump, found->dump_count, {0}};
    const buffer *text = found->stage == JOB_SUCCEEDED ? &found->result.output : &found->result.complaint;
    if (found->stage >= JOB_SUCCEEDED && text->size > 0) buffer_put(&news.text, text->bytes, text->size);
    /* The next to ask tries again. */
    found->was_dropped |= found->stage == JOB_FAILED;
    pthread_mutex_unlock(&board->lock);
    return news;
}
