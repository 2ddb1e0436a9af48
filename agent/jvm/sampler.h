/* Takes the stack of about one allocation in every so many bytes, on the program's own threads.
 * A sample holds its object weakly and not by a tag, since a walk could tag it at the same moment.
 * There is one sampler and it is never freed, as an event may arrive after its recording has ended. */
#ifndef AGENT_JVM_SAMPLER_H
#define AGENT_JVM_SAMPLER_H

#include "agent/jvm/jvm.h"
#include "base/containers/array.h"
#include "base/containers/id_map.h"
#include "format/events/hub.h"

enum { SAMPLE_MAX_FRAMES = 32 };

/* A line of code. Its strings last until sampler_stop. */
typedef struct code_place {
    char *class_name;
    char *method;
    char *file;
    uint32_t line;
} code_place;

typedef struct sample {
    jweak object;
    const hl_frame *site; /* for the recorder, once a dump has had the object */
    uint32_t depth;
    const code_place *places[]; /* innermost first */
} sample;

typedef ARRAY(sample *) sample_list;

/* While the JVM loads, so that its first thread does not start with the default interval. It keeps no right.
 */
void sampler_preset(const jvm *vm, uint64_t interval_bytes);

/* The environment's callbacks must include the one below. The error says why this JVM cannot.
 * `nudge` wakes the recorder from any thread, perhaps after the recording has ended. */
bool sampler_start(const jvm *vm, uint64_t interval_bytes, void (*nudge)(void), hl_error *error);
void JNICALL sampler_on_allocation(jvmtiEnv *ti, JNIEnv *jni, jthread thread, jobject object, jclass type,
                                   jlong size);

/* For the recorder. Adds the new samples to its list, and frees those whose objects have been collected. */
void sampler_collect(const jvm *vm, sample_list *samples);

/* Only adds the new ones, and so does not call the JVM. */
void sampler_take_waiting(sample_list *samples);

/* Whether so many new ones wait that the recorder has been nudged. */
bool sampler_is_backed_up(void);

/* Frees the list too. */
void sampler_stop(const jvm *vm, sample_list *samples);

/* Zeroed to begin with. A stack is defined to the listeners when a dump first needs it. */
typedef struct allocations {
    sample_list samples;
    ARRAY(hl_frame *) frames;
    id_map frame_numbers; /* (caller, place) -> number */
} allocations;

/* For a sample whose object is in the current dump. */
bool allocation_deliver(allocations *known, sample *taken, hl_id id, const hub *listeners);

/* Stops the sampler too. */
void allocations_free(allocations *known, const jvm *vm);

#endif
