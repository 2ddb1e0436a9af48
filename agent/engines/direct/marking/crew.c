#include "agent/engines/direct/marking/crew.h"

#include "base/os/quiet_thread.h"

static void *serve(void *argument) {
    crew *team = argument;
    pthread_mutex_lock(&team->lock);
    for (uint64_t done = 0; !team->is_closing;) {
        if (!team->job || team->round == done) {
            pthread_cond_wait(&team->has_work, &team->lock);
            continue;
        }
        done = team->round;
        crew_job *job = team->job;
        size_t member = ++team->joined;
        team->busy++;
        pthread_mutex_unlock(&team->lock);
        job(team->context, member);
        pthread_mutex_lock(&team->lock);
        if (--team->busy == 0) pthread_cond_signal(&team->is_idle);
    }
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

void crew_open(crew *team, size_t size) {
    *team = (crew){.size = 1};
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->has_work, NULL);
    pthread_cond_init(&team->is_idle, NULL);
    while (team->size < size && team->size < MAX_CREW &&
           quiet_thread_start(&team->threads[team->size], "heaplapse-trace", serve, team, &(hl_error){0}))
        team->size++;
}

void crew_close(crew *team) {
    pthread_mutex_lock(&team->lock);
    team->is_closing = true;
    pthread_cond_broadcast(&team->has_work);
    pthread_mutex_unlock(&team->lock);
    for (size_t i = 1; i < team->size; i++) pthread_join(team->threads[i], NULL);
    pthread_cond_destroy(&team->has_work);
    pthread_cond_destroy(&team->is_idle);
    pthread_mutex_destroy(&team->lock);
}

void crew_run(crew *team, crew_job *job, void *context) {
    pthread_mutex_lock(&team->lock);
    team->job = job;
    team->context = context;
    team->joined = 0;
    team->round++;
    pthread_mutex_unlock(&team->lock);
    pthread_cond_broadcast(&team->has_work);
    job(context, 0);
    pthread_mutex_lock(&team->lock);
    team->job = NULL;
    while (team->busy > 0) pthread_cond_wait(&team->is_idle, &team->lock);
    pthread_mutex_unlock(&team->lock);
}
