#include "analysis/paths/detours.h"

#include "base/os/bulk.h"

/* In `lengths`. The first is for a node below the goal that no search has come to. */
#define BELOW_GOAL (NO_DETOUR - 1)
#define AWAITED (NO_DETOUR - 2)

/* A pointer into the part that is searched. */
typedef struct arrival {
    uint32_t length;
    uint32_t node;
    referrer step;
} arrival;

typedef ARRAY(arrival) arrivals;
typedef ARRAY(uint32_t) node_list;

static uint32_t length_of(detours *self, uint32_t node) {
    const uint32_t *parents = self->tree->parents;
    if (parents[node] == 0) return NO_DETOUR;
    uint32_t count = 0;
    uint32_t known = node;
    for (; known != AT_START && self->lengths[known] == 0; known = parents[known]) count++;
    uint32_t above = known == AT_START ? 0 : self->lengths[known];
    for (uint32_t at = node; at != known; at = parents[at])
        self->lengths[at] = above >= AWAITED ? BELOW_GOAL : above + count--;
    return self->lengths[node];
}

/* Marks what lies below the goal and leads back to it, and notes where pointers from elsewhere enter that. */
static bool search_backwards(detours *self, arrivals *entries) {
    node_list waiting = {0};
    bool ok = array_push(&waiting, self->goal);
    while (ok && waiting.count > 0) {
        uint32_t node = waiting.items[--waiting.count];
        EACH_REFERRER(each, self->referrers, node) {
            uint32_t length = referrer_is_strong(self->heap, each) ? length_of(self, each->from) : NO_DETOUR;
            if (length == BELOW_GOAL) self->lengths[each->from] = AWAITED;
            if (length == BELOW_GOAL) ok = ok && array_push(&waiting, each->from);
            if (length < AWAITED && node != self->goal)
                ok = ok && array_push(entries, (arrival){length + 1, node, *each});
        }
    }
    array_free(&waiting);
    return ok;
}

static int shorter_first(const void *left, const void *right) {
    const arrival *a = left;
    const arrival *b = right;
    if (a->length != b->length) return COMPARE(a->length, b->length);
    return a->step.from != b->step.from ? COMPARE(a->step.from, b->step.from)
                                        : COMPARE(a->step.edge, b->step.edge);
}

static bool arrive(detours *self, node_list *queue, arrival next) {
    if (self->lengths[next.node] != AWAITED) return true;
    self->lengths[next.node] = next.length;
    self->steps[next.node] = next.step;
    return array_push(queue, next.node);
}

/* Breadth first, with each entry joining in at its own length. */
static bool search_forwards(detours *self, const arrivals *entries) {
    node_list queue = {0};
    bool ok = true;
    for (size_t entered = 0, left = 0; ok && (entered < entries->count || left < queue.count);) {
        uint32_t node = left < queue.count ? queue.items[left] : 0;
        uint32_t length = node ? self->lengths[node] + 1 : NO_DETOUR;
        if (entered < entries->count && entries->items[entered].length <= length) {
            ok = arrive(self, &queue, entries->items[entered++]);
            continue;
        }
        left++;
        EACH_EDGE(edge, self->heap, node)
        ok = ok && arrive(self, &queue, (arrival){length, graph_target(self->heap, edge), {node, edge}});
        ok = ok && arrive(self, &queue, (arrival){length, graph_class_link(self->heap, node), {node, 0}});
    }
    array_free(&queue);
    return ok;
}

bool detours_find(detours *self, hl_error *error) {
    BULK(self->lengths, (size_t)self->heap->node_count + 1, error);
    if (!BULK(self->steps, (size_t)self->heap->node_count + 1, error)) return false;
    self->lengths[self->goal] = NO_DETOUR;
    arrivals entries = {0};
    bool ok = search_backwards(self, &entries);
    array_sort(&entries, shorter_first);
    ok = ok && search_forwards(self, &entries);
    array_free(&entries);
    return ok || fail_memory(error);
}

void detours_free(detours *self) {
    bulk_free(self->lengths);
    bulk_free(self->steps);
}

uint32_t detour_length(const detours *self, uint32_t node) {
    return self->lengths[node] != 0 && self->lengths[node] < AWAITED ? self->lengths[node] : NO_DETOUR;
}

referrer detour_step(const detours *self, uint32_t node) {
    return self->steps[node].from ? self->steps[node]
                                  : (referrer){self->tree->parents[node], self->tree->edges[node]};
}
