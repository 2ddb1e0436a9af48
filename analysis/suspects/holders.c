/* A *structure* is a field with the collection, array, chain or tree that it leads to. */
#include "analysis/suspects/holders.h"

#include "base/os/bulk.h"

#include <math.h>
#include <string.h>

/* So many copies of a loader or a class are what piles up, whatever each of them holds. */
enum { MANY_COPIES = 3 };

typedef struct divider {
    division *made;
    const path_census *census;
    size_t last;
    uint32_t *fullest; /* by path: the one in its structure, at or below it, that has the most objects */
    bool *is_in_copy;
    uint32_t *fullest_array; /* likewise the one whose arrays have the most elements */
} divider;

static double objects_on(const divider *self, uint32_t path, size_t dump) {
    return path ? (double)self->census->counts[dump][path].objects : 1;
}

static double most_objects_on(const divider *self, uint32_t path) {
    double most = 0;
    for (size_t dump = 0; dump <= self->last; dump++) most = fmax(most, objects_on(self, path, dump));
    return most;
}

static double elements_in(const divider *self, uint32_t path, size_t dump) {
    return self->fullest_array[path] ? (double)self->census->counts[dump][self->fullest_array[path]].elements
                                     : 0;
}

/* An element may lie on another path, or be there many times. */
static double entries_of(const divider *self, uint32_t path, size_t dump) {
    return fmax(objects_on(self, self->fullest[path], dump), elements_in(self, path, dump));
}

static void find_fullest(const divider *self) {
    for (uint32_t path = (uint32_t)self->census->paths.count - 1; path > 0; path--) {
        const counted_path *each = &self->census->paths.items[path];
        uint32_t *own = &self->fullest[path];
        if (*own == 0 || most_objects_on(self, path) >= most_objects_on(self, *own)) *own = path;
        if ((double)self->census->counts[self->last][path].elements > elements_in(self, path, self->last))
            self->fullest_array[path] = path;
        if (each->is_internal &&
            elements_in(self, path, self->last) > elements_in(self, each->parent, self->last))
            self->fullest_array[each->parent] = self->fullest_array[path];
        uint32_t *above = &self->fullest[each->parent];
        if (each->is_internal && (*above == 0 || most_objects_on(self, *own) > most_objects_on(self, *above)))
            *above = *own;
    }
}

/* Its entries, or for a lone array its bytes. */
static double fill_of(const divider *self, uint32_t path, size_t dump) {
    bool is_lone = most_objects_on(self, self->fullest[path]) <=
                       most_objects_on(self, self->census->paths.items[path].parent) &&
                   self->fullest_array[path] == 0;
    return is_lone ? (double)path_weight(self->census->counts[dump][self->fullest[path]])
                   : entries_of(self, path, dump);
}

/* With one dump, each instance of the structure must have as many entries as there are instances. With
 * several, a change in the number of its owners must not explain its own change. */
static bool accumulates(const divider *self, uint32_t path) {
    uint32_t parent = self->census->paths.items[path].parent;
    if (parent == 0 || most_objects_on(self, parent) <= 1) return true;
    double instances = fmin(most_objects_on(self, path), most_objects_on(self, parent));
    if (self->last == 0) return objects_on(self, self->fullest[path], 0) >= instances * instances;
    double first = fill_of(self, path, 0);
    double last = fill_of(self, path, self->last);
    double first_owners = objects_on(self, parent, 0);
    double last_owners = objects_on(self, parent, self->last);
    if (first_owners == 0 || last_owners == 0) return false;
    double explained = (last_owners - first_owners) * (first / first_owners + last / last_owners) / 2;
    return fabs(explained) < fabs(last - first) / 3;
}

static void find_structures(const divider *self) {
    for (uint32_t path = 1; path < self->census->paths.count; path++) {
        const counted_path *each = &self->census->paths.items[path];
        bool is_copy =
            (each->leads_to_class || each->leads_to_loader) && most_objects_on(self, path) >= MANY_COPIES;
        self->is_in_copy[path] = is_copy || (self->is_in_copy[each->parent] && !each->leads_to_class);
        self->made->accumulates[path] =
            !each->is_internal && !self->is_in_copy[each->parent] && accumulates(self, path);
    }
}

static void add_up(const divider *self) {
    division *made = self->made;
    size_t dumps = self->census->dump_count;
    memset(made->counts, 0, (division_holder_count(made) + 1) * dumps * sizeof *made->counts);
    for (uint32_t path = 1; path < self->census->paths.count; path++) {
        const counted_path *each = &self->census->paths.items[path];
        made->holders[path] = made->accumulates[path] ? each->holder : made->holders[each->parent];
        for (size_t dump = 0; dump < dumps; dump++) {
            holder_count *sum = &made->counts[made->holders[path] * dumps + dump];
            path_count own = self->census->counts[dump][path];
            path_count_add(&sum->held, own);
            if (made->accumulates[path]) sum->entries += (uint64_t)entries_of(self, path, dump);
            if (made->accumulates[path] && self->fullest_array[path] == path)
                sum->own_array_bytes += own.bytes;
            sum->threads += each->leads_to_thread ? own.objects : 0;
            sum->loaders += each->leads_to_loader ? own.objects : 0;
            sum->classes += each->leads_to_class ? own.objects : 0;
        }
    }
}

/* A root and a static field have no holder above them. */
static void give_up_small_structures(const divider *self, uint64_t least_bytes) {
    const counted_path *paths = self->census->paths.items;
    for (uint32_t path = 1; path < self->census->paths.count; path++) {
        if (paths[path].parent != 0 && !paths[paths[path].parent].leads_to_class &&
            path_weight(division_count(self->made, paths[path].holder, self->last)->held) < least_bytes)
            self->made->accumulates[path] = false;
    }
}

bool division_make(division *made, const path_census *census, uint64_t least_bytes, hl_error *error) {
    *made = (division){.census = census};
    divider self = {made, census, .last = census->dump_count - 1};
    BULK(made->holders, census->paths.count, error);
    BULK(made->accumulates, census->paths.count, error);
    BULK(made->counts, (division_holder_count(made) + 1) * census->dump_count, error);
    BULK(self.fullest, census->paths.count, error);
    BULK(self.fullest_array, census->paths.count, error);
    if (BULK(self.is_in_copy, census->paths.count, error)) {
        find_fullest(&self);
        find_structures(&self);
        add_up(&self);
        give_up_small_structures(&self, least_bytes);
        if (least_bytes > 0) add_up(&self);
    }
    bulk_free(self.fullest);
    bulk_free(self.fullest_array);
    bulk_free(self.is_in_copy);
    return error->status == HL_OK;
}

series division_instances(const division *made, uint32_t path, const hl_class *type) {
    const path_census *census = made->census;
    const counted_path *like = &census->paths.items[path];
    series instances = {0};
    for (uint32_t other = 1; other < census->paths.count; other++) {
        const counted_path *each = &census->paths.items[other];
        if (made->holders[other] != made->holders[path] || each->holder != like->holder ||
            each->last_step != like->last_step)
            continue;
        for (size_t dump = 0; dump < census->dump_count; dump++)
            instances.at[dump] += (double)path_census_objects(census, dump, other, type);
    }
    return instances;
}

void division_free(division *made) {
    bulk_free(made->holders);
    bulk_free(made->accumulates);
    bulk_free(made->counts);
}
