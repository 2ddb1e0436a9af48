#include "analysis/leaks/explain/sentences.h"

#include <string.h>

/* A letter after % stands for a fact. What is in brackets is said only if each fact in it is known. */
typedef struct wording {
    const char *grows;
    const char *holds; /* of one dump, which cannot show growth; null to say the same */
    const char *remedy;
} wording;

#define HOLDS "%h[, in %o objects,] holds %n."

static const wording wordings[] = {
    [KIND_COLLECTION] = {"%h keeps gaining %c objects and does not let them go.", HOLDS,
                         "Remove each when its work is done, or give the collection a bound."},
    [KIND_CHAIN] = {"%h leads to a chain of %c objects that keeps growing.",
                    "%h leads to a chain or a tree of %n.",
                    "Unlink those that are done with, or let go of the chain's old end."},
    [KIND_BACKLOG] =
        {"%h has more %c objects at every dump, though none stays long: they come faster than they leave.",
         HOLDS, "Bound the queue and make the producer wait, or speed up the consumer."},
    [KIND_ARRAY] = {"%h holds a %c that keeps being replaced by a larger one.", HOLDS,
                    "Clear or replace the buffer once its contents are used."},
    [KIND_REPEATS] = {"%h keeps gaining %c objects that it already has.", HOLDS,
                      "Register each once, or remove it before it is added again."},
    [KIND_NATIVE_BUFFERS] =
        {"%h keeps gaining %c objects that own memory outside the heap, which -Xmx does not limit.",
         "%h holds %n, with memory outside the heap, which -Xmx does not limit.",
         "Release or drop each buffer after use; a pool keeps growing when buffers are not given back to "
         "it."},
    [KIND_THREADS] = {"Threads[ named %t] pile up and do not end[; they are in %m].",
                      "There are %n[ named %t][; they are in %m].",
                      "Shut down each pool that is no longer needed, or share one pool with a bound."},
    [KIND_LOCAL] = {"A %h[, on thread \"%t\",] keeps gaining %c objects, and the method does not return.",
                    "A %h[, on thread \"%t\",] holds %n.",
                    "Let go of each when it is done with, or work on the data in parts."},
    [KIND_THREAD_LOCAL] =
        {"A thread-local[ of thread \"%t\"][ (now in %m)] keeps gaining %c objects[; its key is %k].[%r Each "
         "value leads back to its key, so none is ever dropped.]",
         "A thread-local[ of thread \"%t\"] holds %n[; its key is %k].[%r Each value leads back to its key, "
         "so none is ever dropped.]",
         "Call remove() in a finally block when the task ends[%s, and keep the ThreadLocal in a static "
         "field]."},
    [KIND_JNI_REFERENCES] = {"Native code keeps making global references to %c objects.",
                             "Native code holds %n by global references.",
                             "Call DeleteGlobalRef for each, or close the object that owns it."},
    [KIND_CLASSES] = {"Classes such as %c pile up in the loader %l[, which %p pins].", NULL,
                      "They fill Metaspace, and none can be unloaded while that loader lives. Make each "
                      "class once and reuse it, or "
                      "define them in a loader that can be dropped."},
    [KIND_LOADERS] =
        {"Class loaders pile up, each with all its classes: %l.[ The reference that pins one is %p.]",
         "%h holds %n, each with all its classes: %l.[ The reference that pins one is %p.]",
         "Clear that reference, or stop its thread, when the application is stopped."},
    [KIND_FINALIZERS] =
        {"%c objects wait for their finalize() and are not freed, because the thread[ \"%t\"] "
         "that runs it is blocked or too slow[; it is in %m].",
         NULL, "Release what it waits for, and close these objects without a finalizer."},
    [KIND_CLEANERS] =
        {"Clean-up actions wait to be run, because the thread[ \"%t\"] that runs them is blocked or too "
         "slow[; it is in %m].",
         NULL, "Keep each action short and free of locks, and close the objects yourself."},
    [KIND_CLEARED_REFERENCES] = {"%h keeps references whose objects have been collected, with %c piling up.",
                                 NULL,
                                 "Remove them as a ReferenceQueue reports them, or whenever one is added."},
    [KIND_SELF_HELD_REFERENTS] =
        {"%h keeps gaining %c objects, because each weak entry's value leads back to its own key, which can "
         "then never be collected.",
         "%h holds %n. Each weak entry's value leads back to its own key, which can then never be collected.",
         "Hold the key weakly in the value too, or remove the entry."},
};

/* Where the JDK's class says what went wrong, this is said too. */
static const char *const remedies[][2] = {
    {"java.util.concurrent.ScheduledThreadPoolExecutor$ScheduledFutureTask",
     " A cancelled task stays until it is due, unless setRemoveOnCancelPolicy(true) is called."},
    {"java.util.TimerTask", " A cancelled task stays until it is due, or until Timer.purge() is called."},
    {"java.util.concurrent.CompletableFuture$Completion",
     " These are stages that wait for a future: complete it, or stop adding stages to one that lives on."},
    {"java.io.InputStream", " Close each one, too."},
    {"java.io.OutputStream", " Close each one, too."},
    {"java.nio.channels.spi.AbstractInterruptibleChannel", " Close each one, too."},
    {"java.util.zip.Deflater", " Each owns native memory until its end() is called."},
    {"java.util.zip.Inflater", " Each owns native memory until its end() is called."}};

static const wording cleaner_holds_owner = {
    "Objects registered with the cleaner in %h are never collected, because each clean-up action leads back "
    "to its object.",
    NULL, "Make the action a static class that holds only the resource."};
static const wording emptied_nodes = {
    "%h is a %c that keeps its nodes after their elements are removed.", NULL,
    "Take elements from its head or iterate over it, which unlinks them, or use another kind of collection."};

static const wording virtual_threads = {
    "Virtual threads[ named %t] pile up and do not end[; they are in %m].",
    "There are %n[ named %t][; they are in %m].",
    "End what they wait for, or bound how many are started, as with a Semaphore."};
static const wording local_of_many_threads = {"A %h keeps gaining %c objects, on several threads[ named %t].",
                                              "A %h holds %n, on several threads[ named %t].",
                                              "Bound the number of those threads, or have each keep less."};
static const wording local_of_recursion = {
    "A %h[, on thread \"%t\",] holds %n, in %o frames.", NULL,
    "The method calls itself: end that sooner, or let go of the local before the call."};

static const wording *wording_for(const circumstances *around) {
    if (around->is_of_cleaner) return &cleaner_holds_owner;
    if (around->is_emptied && around->kind == KIND_COLLECTION) return &emptied_nodes;
    if (around->are_virtual) return &virtual_threads;
    if (around->is_on_many_threads) return &local_of_many_threads;
    return around->kind == KIND_LOCAL && around->owners.size > 0 ? &local_of_recursion
                                                                 : &wordings[around->kind];
}

typedef struct speaker {
    circumstances *around;
    buffer holder;
    const char *type;
} speaker;

/* Null if it is not known. */
static const char *fact_for(speaker *self, char letter) {
    circumstances *around = self->around;
    if (letter == 'c') return self->type;
    if (letter == 'r') return around->holds_its_referent ? "" : NULL;
    if (letter == 's') return around->is_key_static ? NULL : "";
    buffer *const facts[] = {&self->holder,   &around->thread, &around->method, &around->key,
                             &around->loader, &around->pin,    &around->amount, &around->owners};
    const char *letters = "htmklpno";
    buffer *fact = facts[strchr(letters, letter) - letters];
    return fact->size > 0 ? buffer_string(fact) : NULL;
}

static void put_sentence(buffer *out, speaker *self, const char *form) {
    size_t clause_start = 0;
    bool is_known = true;
    for (; *form; form++) {
        if (*form == '[') {
            clause_start = out->size;
            is_known = true;
        } else if (*form == ']') {
            if (!is_known) out->size = clause_start;
        } else if (*form == '%') {
            const char *fact = fact_for(self, *++form);
            is_known &= fact != NULL;
            buffer_put_string(out, fact ? fact : "");
        } else {
            buffer_put_byte(out, (uint8_t)*form);
        }
    }
}

static bool is_in_object_stream(const suspect *leak) {
    bool is_in = false;
    for (size_t i = 0; i < leak->path.count; i++)
        is_in |= strcmp(leak->path.items[i].target->name, "java.io.ObjectOutputStream$HandleTable") == 0;
    return is_in;
}

bool suspect_put_in_words(suspect *leak, circumstances *around, string_store *texts) {
    const hop *end = &leak->path.items[leak->path.count - 1];
    speaker self = {around, .type = end->mirrored && around->kind == KIND_CLASSES ? end->mirrored->name
                                                                                  : end->target->name};
    hop_put(&self.holder, &leak->holder, HOP_FULL);
    buffer text = {0};
    leak->kind = around->kind;
    const wording *words = wording_for(around);
    put_sentence(&text, &self, around->amount.size > 0 && words->holds ? words->holds : words->grows);
    buffer_put_byte(&text, ' ');
    put_sentence(&text, &self, words->remedy);
    for (size_t i = 0; i < COUNT_OF(remedies); i++) {
        if (class_descends_from(end->target, remedies[i][0])) buffer_put_string(&text, remedies[i][1]);
    }
    if (is_in_object_stream(leak))
        buffer_put_string(
            &text, " An ObjectOutputStream keeps all that it has written until its reset() is called.");
    leak->text = buffer_string(&text);
    leak->subjects = buffer_string(leak->kind == KIND_THREADS ? &around->thread : &around->key);
    leak->subject_count = around->subjects;
    bool ok = !text.failed && !self.holder.failed && string_store_keep(texts, &leak->text) &&
              string_store_keep(texts, &leak->subjects);
    buffer_free(&text);
    buffer_free(&self.holder);
    return ok;
}
