#include "cli/view/jobs.h"

#include "base/os/clock.h"
#include "base/os/quiet_thread.h"
#include "cli/output/output.h"

#include <string.h>

enum { MOST_HEAVY = 2, MOST_REMEMBERED = 200, MOST_REMEMBERED_BYTES = 256 << 20 };
#define ASK_WAIT (300 * MILLISECOND)
#define FORGOTTEN_AFTER (1500 * MILLISECOND)

typedef struct job {
    job_board *board;
    buffer key;  /* the version, the question and its arguments, each ending with NUL */
    query asked; /* its arguments lie in the key */
    bool is_heavy;
    job_stage stage;
    uint32_t dump;
    uint32_t dump_count;
    uint64_t last_asked;
    size_t askers;
    bool was_dropped;
    buffer answer;
} job;

void jobs_open(job_board *board, const subject *file) {
    *board = (job_board){.file = file};
    pthread_mutex_init(&board->lock, NULL);
    condition_init(&board->changed);
}

static void forget(job_board *board, size_t position) {
    job *old = board->jobs.items[position];
    board->jobs.items[position] = board->jobs.items[--board->jobs.count];
    buffer_free(&old->answer);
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

/* With the lock held. An asker may wait for any time, since the process can be suspended. */
static bool is_wanted(job *self) {
    bool is_forgotten = self->askers == 0 && monotonic_ns() - self->last_asked > FORGOTTEN_AFTER;
    self->was_dropped |= self->board->is_closing || is_forgotten;
    return !self->was_dropped;
}

static bool watch(void *context, uint32_t dump, uint32_t dump_count) {
    job *self = context;
    pthread_mutex_lock(&self->board->lock);
    if (dump > self->dump) self->dump = dump;
    self->dump_count = dump_count;
    bool goes_on = is_wanted(self);
    pthread_mutex_unlock(&self->board->lock);
    return goes_on;
}

static int append_json(const char *text, size_t size, void *answer) {
    buffer_put(answer, text, size);
    return ((buffer *)answer)->failed;
}

static void answer(job *self) {
    json_t *document = subject_ask(self->board->file, &self->asked);
    if (document && json_dump_callback(document, append_json, &self->answer, JSON_COMPACT | JSON_STYLE) != 0)
        (void)fail_memory(&self->asked.error);
    json_decref(document);
}

static bool is_light(const query *asked) {
    return asked->question->is_light && asked->question->is_light(asked);
}

/* HPROF has no totals of its own, so the first light question reads all of it and fills the cache. */
static bool is_heavy(const job_board *board, const query *asked) {
    return !is_light(asked) ||
           (board->file->dumps.is_hprof && !asked->question->reads_gc_log && !board->has_totals);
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
        answer(self);
        pthread_mutex_lock(&board->lock);
        board->heavy_running -= self->is_heavy;
    }
    if (self->was_dropped) error_set(&self->asked.error, HL_CANCELLED, "the question was cancelled");
    self->stage = self->asked.error.status == HL_OK ? JOB_SUCCEEDED : JOB_FAILED;
    if (self->stage == JOB_SUCCEEDED && is_light(&self->asked) && !self->asked.question->reads_gc_log)
        board->has_totals = true;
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
            bytes += each->answer.size;
            if (oldest == SIZE_MAX || each->last_asked < board->jobs.items[oldest]->last_asked) oldest = i;
        }
        if (oldest == SIZE_MAX || (board->jobs.count < MOST_REMEMBERED && bytes < MOST_REMEMBERED_BYTES))
            return;
        forget(board, oldest);
    }
}

static void put_word(buffer *key, const char *word) {
    buffer_put(key, word, strlen(word) + 1);
}

/* Gives the place in the key of each argument. */
static buffer key_of(const query *wanted, const char *version, size_t *places) {
    buffer key = {0};
    put_word(&key, version);
    put_word(&key, wanted->question->name);
    for (size_t i = 0; i < MOST_PARAMETERS; i++) {
        if (!wanted->arguments[i].text) continue;
        put_word(&key, wanted->question->parameters[i].name);
        places[i] = key.size;
        put_word(&key, wanted->arguments[i].text);
    }
    require_memory(!key.failed);
    return key;
}

static job *find_or_start(job_board *board, const query *wanted, const char *version) {
    size_t places[MOST_PARAMETERS] = {0};
    buffer key = key_of(wanted, version, places);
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
    *fresh = (job){.board = board, .key = key, .asked = *wanted, .is_heavy = is_heavy(board, wanted)};
    fresh->asked.watch = (watcher){watch, fresh};
    for (size_t i = 0; i < MOST_PARAMETERS; i++)
        fresh->asked.arguments[i].text = places[i] ? (const char *)key.bytes + places[i] : NULL;
    pthread_t thread;
    if (quiet_thread_start(&thread, "question", work, fresh, &fresh->asked.error)) {
        pthread_detach(thread);
        board->threads++;
    } else {
        fresh->stage = JOB_FAILED;
    }
    return fresh;
}

job_news jobs_ask(job_board *board, const query *wanted, const char *version) {
    pthread_mutex_lock(&board->lock);
    job *found = find_or_start(board, wanted, version);
    found->askers++;
    for (uint64_t until = monotonic_ns() + ASK_WAIT; found->stage < JOB_SUCCEEDED && monotonic_ns() < until;)
        condition_wait_until(&board->changed, &board->lock, until);
    found->askers--;
    found->last_asked = monotonic_ns();
    job_news news = {found->stage, found->dump, .dump_count = found->dump_count};
    if (found->stage == JOB_SUCCEEDED) buffer_put(&news.text, found->answer.bytes, found->answer.size);
    if (found->stage == JOB_FAILED) news.error = found->asked.error;
    /* The next to ask tries again. */
    found->was_dropped |= found->stage == JOB_FAILED;
    pthread_mutex_unlock(&board->lock);
    return news;
}
