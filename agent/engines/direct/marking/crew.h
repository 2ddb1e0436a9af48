/* Threads that share the work of a pause with the one that has it, which is member 0. */
#ifndef AGENT_ENGINES_DIRECT_MARKING_CREW_H
#define AGENT_ENGINES_DIRECT_MARKING_CREW_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_CREW = 16 };

typedef void crew_job(void *context, size_t member);

typedef struct crew {
    size_t size;
    pthread_t threads[MAX_CREW];
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    pthread_cond_t is_idle;
    crew_job *job; /* null once member 0 is done with it */
    void *context;
    size_t joined; /* the job, member 0 aside */
    size_t busy;
    uint64_t round;
    bool is_closing;
} crew;

/* It is smaller than asked if threads cannot be had. */
void crew_open(crew *team, size_t size);
void crew_close(crew *team);

/* Members that wake late stay out, so any one of them must be able to do it all. */
void crew_run(crew *team, crew_job *job, void *context);

#endif
