#include "analysis/threads/groups.h"

#include "analysis/threads/names.h"
#include "base/text/pattern.h"

#include <string.h>

static uint64_t likeness_of(const thread_census *census, const thread_record *thread) {
    uint64_t key = pair_key(thread->state, thread->ran_out_of_memory ? thread->node : thread->is_virtual);
    for (const char *name = thread_name(census, thread); *name; name++)
        key = strchr("0123456789", *name) ? key : pair_key(key, (uint8_t)*name);
    for (size_t i = 0; i < thread->frame_count; i++) {
        const hl_stack_frame *frame = &census->frames.items[thread->first_frame + i];
        key = pair_key(key, frame->method ? (uint64_t)frame->method->number << 32 | frame->line : 0);
    }
    return key;
}

static int compare(const thread_record *a, uint64_t a_bytes, const thread_record *b, uint64_t b_bytes) {
    if (a->ran_out_of_memory != b->ran_out_of_memory) return a->ran_out_of_memory ? -1 : 1;
    return a_bytes != b_bytes ? COMPARE(b_bytes, a_bytes) : COMPARE(a->node, b->node);
}

static int larger_thread_first(const void *left, const void *right) {
    const ranked_thread *a = left;
    const ranked_thread *b = right;
    return compare(a->thread, a->retained_bytes, b->thread, b->retained_bytes);
}

static int larger_group_first(const void *left, const void *right) {
    const thread_group *a = left;
    const thread_group *b = right;
    return compare(a->largest, a->retained_bytes, b->largest, b->retained_bytes);
}

bool threads_rank(thread_ranking *ranking, const thread_census *census, const dominator_tree *tree,
                  const char *pattern) {
    *ranking = (thread_ranking){0};
    id_map positions = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < census->threads.count; i++) {
        const thread_record *each = &census->threads.items[i];
        if (!pattern || pattern_matches(pattern, thread_name(census, each)))
            ok = array_push(&ranking->threads, (ranked_thread){each, tree->retained[each->node], 0});
    }
    array_sort(&ranking->threads, larger_thread_first);
    for (size_t i = 0; ok && i < ranking->threads.count; i++) {
        const ranked_thread *each = &ranking->threads.items[i];
        uint64_t key = likeness_of(census, each->thread);
        ok = id_map_get(&positions, key) != 0 ||
             (array_push(&ranking->groups, (thread_group){.largest = each->thread}) &&
              id_map_put(&positions, key, ranking->groups.count));
        if (!ok) break;
        thread_group *group = &ranking->groups.items[id_map_get(&positions, key) - 1];
        group->threads++;
        group->retained_bytes += each->retained_bytes;
        group->differing_numbers |=
            differing_numbers(thread_name(census, group->largest), thread_name(census, each->thread));
    }
    array_sort(&ranking->groups, larger_group_first);
    for (size_t i = 0; ok && i < ranking->groups.count; i++)
        ok = id_map_put(&positions, likeness_of(census, ranking->groups.items[i].largest), i);
    for (size_t i = 0; ok && i < ranking->threads.count; i++)
        ranking->threads.items[i].group =
            id_map_get(&positions, likeness_of(census, ranking->threads.items[i].thread));
    id_map_free(&positions);
    return ok;
}

void thread_ranking_free(thread_ranking *ranking) {
    array_free(&ranking->threads);
    array_free(&ranking->groups);
}
