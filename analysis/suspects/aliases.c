#include "analysis/suspects/aliases.h"

static bool is_in_every_dump(const teller *told, uint32_t route_number) {
    const path_census *census = told->divided->census;
    bool is_in_all = true;
    for (size_t dump = 0; dump < census->dump_count; dump++)
        is_in_all &= census->counts[dump][told->dump->routes[route_number].path].objects > 0;
    return is_in_all;
}

/* The structure was there in a dump in which nothing lay on its path. */
static bool has_moved(const teller *told, const suspect *leak) {
    const path_census *census = told->divided->census;
    bool was_elsewhere = false;
    for (size_t dump = 0; dump < census->dump_count; dump++)
        was_elsewhere |= leak->entries.at[dump] > 0 &&
                         census->counts[dump][told->dump->routes[leak->top].path].objects == 0;
    return was_elsewhere;
}

/* From outside the suspect into the start of its structure. Its `from` is 0 if there is none. */
static graph_pointer lasting_pointer(const teller *told, const suspect *leak) {
    const routed_dump *last = &told->dump->taken.last;
    for (uint32_t node = 1; node <= last->heap->node_count; node++) {
        uint32_t from = last->routes[node];
        if (from == 0 || told->routes[from].suspect == told->routes[leak->route].suspect) continue;
        EACH_EDGE(edge, last->heap, node) {
            bool is_field =
                last->heap->kinds[edge] == HL_POINTER_FIELD || last->heap->kinds[edge] == HL_POINTER_STATIC;
            if (is_field && last->routes[graph_target(last->heap, edge)] == leak->top &&
                is_in_every_dump(told, from) && from != survey_route(&told->dump->taken, leak->top)->parent)
                return graph_edge(last->heap, node, edge);
        }
    }
    return (graph_pointer){0};
}

static bool lead_through(const teller *told, suspect *leak, graph_pointer pointer) {
    const survey *taken = &told->dump->taken;
    hop_list path = {0};
    bool ok = route_steps(&taken->map, leak->top, &path) && array_push(&leak->other_holders, leak->holder);
    size_t replaced = path.count - survey_route(taken, leak->top)->link.is_repeated;
    leak->holder = hop_along(taken->last.heap, pointer);
    ok = ok && route_steps(&taken->map, taken->last.routes[pointer.from], &path) &&
         array_push(&path, leak->holder);
    for (size_t i = replaced; ok && i < leak->path.count; i++) ok = array_push(&path, leak->path.items[i]);
    array_free(ok ? &leak->path : &path);
    if (ok) leak->path = path;
    return ok;
}

bool aliases_pass_over(const teller *told) {
    bool ok = true;
    for (size_t i = 0; ok && i < told->suspects->count; i++) {
        suspect *leak = &told->suspects->items[i];
        graph_pointer pointer = has_moved(told, leak) ? lasting_pointer(told, leak) : (graph_pointer){0};
        if (pointer.from != 0) ok = lead_through(told, leak, pointer);
    }
    return ok;
}
