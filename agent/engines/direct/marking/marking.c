#include "agent/engines/direct/marking/marking.h"

#include "agent/engines/direct/marking/record.h"
#include "agent/jvm/unfinished_thread.h"
#include "base/os/pages.h"

enum {
    QUEUE_SIZE = 1024,
    QUEUE_LEAD = 16, /* objects between a prefetch and its use */
    DENSE_LINE = 8,
    CACHE_LINE_BYTES = 64,
    FAR_BATCH = 64,
    FAR_ROOM = 2 * FAR_BATCH,
    LONG_ARRAY = 2048,
    PART_LENGTH = 1 << 15,
    WORTH_SHARING = 256,
    VISITS_PER_CHECK = 4096
};

typedef struct marker {
    _Alignas(64) hotspot spot; /* copies, to keep them in this thread's cache */
    heap_map map;
    marking *all;
    findings *found;

    /* Only this thread may mark the objects in this range. All of these are offsets from the heap's start. */
    uint64_t near_start;
    uint64_t near_bytes;
    uint64_t head;
    uint64_t tail;
    uint64_t queue[QUEUE_SIZE];
    uint64_t far_count;
    uint64_t far[FAR_ROOM];
    uint64_t elements;
    uint64_t left_waiting; /* since the last sweep began */
    address mirror;        /* that it is visiting */
    shape_cache shapes;
} marker;

static void require(marker *self, bool has_memory) {
    if (has_memory) return;
    atomic_store(&self->all->has_failed, true);
    atomic_store(&self->all->is_stopped, true);
}

static void flush_far(marker *self) {
    for (uint64_t i = 0; i < self->far_count; i++) {
        uint64_t offset = self->far[i];
        uint64_t word = offset >> BITS_SHIFT;
        if (offset >= self->spot.heap_bytes || bits_at(&self->map.reached[word]) & bit_for(offset) ||
            bits_at(&self->map.waiting[word]) & bit_for(offset))
            continue;
        atomic_fetch_or(&self->map.waiting[word], bit_for(offset));
        _Atomic uint64_t *summary = &self->map.summary[offset >> SUMMARY_SHIFT];
        uint64_t line = UINT64_C(1) << (word / WORDS_PER_LINE % 64);
        uint64_t number = offset >> STRETCH_SHIFT;
        if (!(atomic_load(summary) & line) && atomic_fetch_or(summary, line) == 0)
            atomic_fetch_or(&self->map.unswept[number / 64], UINT64_C(1) << number % 64);
        self->left_waiting++;
    }
    self->far_count = 0;
}

static inline void reach(marker *self, uint64_t offset) {
    _Atomic uint64_t *word = &self->map.reached[offset >> BITS_SHIFT];
    uint64_t bits = bits_at(word);
    if (bits & bit_for(offset)) return;
    atomic_store_explicit(word, bits | bit_for(offset), memory_order_relaxed);
    __builtin_prefetch(memory_at(self->map.start + offset));
    __builtin_prefetch(memory_at(self->map.start + offset + 24));
    self->queue[self->tail++ % QUEUE_SIZE] = offset;
}

static inline void follow(marker *self, address object) {
    if (object == 0) return;
    uint64_t offset = object - self->map.start;
    if (offset - self->near_start < self->near_bytes && self->tail - self->head < QUEUE_SIZE) {
        reach(self, offset);
        return;
    }
    __builtin_prefetch(&self->map.reached[offset >> BITS_SHIFT]);
    __builtin_prefetch(&self->map.waiting[offset >> BITS_SHIFT]);
    self->far[self->far_count++] = offset;
    if (self->far_count >= FAR_BATCH) flush_far(self);
}

static void follow_elements(marker *self, array_part part) {
    for (uint32_t i = 0; i < part.count; i++) {
        address element = read_reference(&self->spot, part.first + (address)i * self->spot.reference_bytes);
        self->elements += element != 0;
        follow(self, element);
    }
}

static void share_out(marker *self, array_part whole) {
    marking *all = self->all;
    pthread_mutex_lock(&all->parts_lock);
    for (uint64_t done = 0; done < whole.count; done += PART_LENGTH) {
        uint32_t count = whole.count - done < PART_LENGTH ? (uint32_t)(whole.count - done) : PART_LENGTH;
        require(self, array_push(&all->parts,
                                 (array_part){whole.first + done * self->spot.reference_bytes, count}));
    }
    pthread_mutex_unlock(&all->parts_lock);
}

static void add_link(marker *self, link_found pointer) {
    require(self, array_push(&self->found->links, pointer));
    follow(self, pointer.to);
}

static void on_class_link(void *context, hl_pointer_kind kind, uint32_t index, address target) {
    marker *self = context;
    add_link(self, (link_found){self->mirror, target, index, kind});
}

static void on_class_name(void *context, uint32_t index, address name) {
    marker *self = context;
    require(self, array_push(&self->found->names, (class_name){self->mirror, name, index}));
}

/* Where memory is short the dump goes without. */
static void note_buffer(marker *self, const shape *form, address object) {
    found_buffer found = buffer_read(self->all->buffers, object, form->fixed_bytes);
    if (found.bytes > 0) (void)array_push(&self->found->buffers, found);
}

static void visit_special(marker *self, const shape *form, address object) {
    if (form->kind == SHAPE_VIRTUAL_THREAD && !is_unfinished_thread(object))
        require(self, array_push(&self->found->virtual_threads, object));
    if (form->kind == SHAPE_BUFFER) note_buffer(self, form, object);
    if (form->kind != SHAPE_MIRROR) return;
    self->mirror = object;
    link_visitor visitor = {self, on_class_link, on_class_name};
    address name = class_links_visit(&self->spot, &self->all->layout->mirrors, object, &visitor);
    if (name != 0) on_class_name(self, 0, name);
}

/* An object keeps its class alive. */
static const shape *meet_class(marker *self, address object) {
    const shape *form = shape_table_find(&self->all->shapes, &self->shapes, &self->spot, object);
    require(self, form != NULL);
    if (form) follow(self, form->mirror);
    return form;
}

static void count_header(marker *self, stretch *totals, address object) {
    header_state state = header_state_of(&self->spot, *header_of(&self->spot, object));
    totals->blank += state == HEADER_BLANK;
    totals->in_table += state == HEADER_IN_TABLE;
    if (state == HEADER_FOREIGN) totals->foreign += !tagged_ref_at(self->all->refs, object);
}

static void visit(marker *self, uint64_t offset) {
    address object = self->map.start + offset;

    const shape *form = shape_cached(&self->shapes, &self->spot, object);
    if (!form) form = meet_class(self, object);
    if (!form) return;
    uint32_t extent = shape_extent(form, object);
    stretch *totals = &self->map.stretches[offset >> STRETCH_SHIFT];
    totals->objects++;
    totals->record_bytes += record_bytes(&self->spot, form, extent);
    if (!is_always_tagged(form)) count_header(self, totals, object);
    for (uint32_t i = 0; i < form->field_count; i++)
        follow(self, read_reference(&self->spot, object + form->fields[i].offset));
    if (form->kind == SHAPE_REFERENCE_ARRAY) {
        array_part whole = {object + form->fixed_bytes, extent};
        (extent < LONG_ARRAY ? follow_elements : share_out)(self, whole);
    } else if (form->kind > SHAPE_REFERENCE_ARRAY) {
        visit_special(self, form, object);
    }
}

/* Does what visit does, with its state in registers, for as long as the queue has plain objects and primitive
 * arrays of one stretch whose headers are unlocked, and there is room for all their pointers. */
SPECIALISED void visit_plain_ones(marker *self, uint64_t left_in_queue, uint32_t reference_bytes) {
    hotspot spot = self->spot;
    spot.reference_bytes = reference_bytes;
    const address start = spot.heap_start;

    const uint64_t near_start = self->near_start;
    uint64_t *reached = (uint64_t *)self->map.reached;
    uint64_t head = self->head;
    uint64_t tail = self->tail;
    uint64_t far_count = self->far_count;
    uint64_t bytes = 0;
    uint32_t blank = 0;
    for (; tail - head > left_in_queue; head++) {
        address object = start + self->queue[head % QUEUE_SIZE];
        const shape *form = shape_cached(&self->shapes, &spot, object);
        if (!form || form->kind > SHAPE_PRIMITIVE_ARRAY || tail - head + form->field_count > QUEUE_SIZE ||
            far_count + form->field_count >= FAR_ROOM)
            break;
        uint64_t word = read_word(object);
        if (!is_unlocked_and_stamped(&spot, word)) {
            if (!is_unlocked_and_blank(&spot, word)) break;
            blank++;
        }
        bytes += form->kind == SHAPE_PLAIN ? form->field_count * reference_bytes : sizeof(uint32_t);
        for (const reference_field *field = form->fields, *end = field + form->field_count; field < end;
             field++) {
            address target = read_reference(&spot, object + field->offset);
            if (target == 0) continue;
            uint64_t offset = target - start;
            uint64_t *bits = &reached[offset >> BITS_SHIFT];
            if (offset - near_start >= 1 << STRETCH_SHIFT) {
                __builtin_prefetch(bits);
                self->far[far_count++] = offset;
            } else if (!(*bits & bit_for(offset))) {
                __atomic_store_n(bits, *bits | bit_for(offset), __ATOMIC_RELAXED);
                __builtin_prefetch(memory_at(target + WORD_BYTES));
                self->queue[tail++ % QUEUE_SIZE] = offset;
            }
        }
    }
    stretch *totals = &self->map.stretches[near_start >> STRETCH_SHIFT];
    totals->objects += (uint32_t)(head - self->head);
    totals->record_bytes += bytes + (head - self->head) * sizeof(record_head);
    totals->blank += blank;
    self->head = head;
    self->tail = tail;
    self->far_count = far_count;
}

static uint64_t weight_of(const marker *self) {
    enum { ELEMENTS_PER_OBJECT = 4, OBJECTS_PER_VIRTUAL_THREAD = 20 };
    return self->head + self->elements / ELEMENTS_PER_OBJECT +
           self->found->virtual_threads.count * OBJECTS_PER_VIRTUAL_THREAD;
}

static bool may_go_on(marker *self) {
    marking *all = self->all;
    if (self == all->markers &&
        (!pause_has_time(all->meter) || (all->most_weight != 0 && weight_of(self) > all->most_weight)))
        atomic_store(&all->is_stopped, true);
    return !atomic_load(&all->is_stopped);
}

/* For the one thread that follows all. It gives way once there is work for several. */
static void visit_alone(marker *self, uint64_t left_in_queue) {
    while (self->tail - self->head > left_in_queue) {
        visit(self, self->queue[self->head++ % QUEUE_SIZE]);
        if (self->head % VISITS_PER_CHECK != 0) continue;
        if (!may_go_on(self)) self->head = self->tail;
        if (self->left_waiting >= WORTH_SHARING) self->near_bytes = 0;
    }
}

static void visit_in_stretch(marker *self, uint64_t left_in_queue) {
    while (self->tail - self->head > left_in_queue) {
        if (self->spot.reference_bytes == WORD_BYTES) {
            visit_plain_ones(self, left_in_queue, WORD_BYTES);
        } else {
            visit_plain_ones(self, left_in_queue, 4);
        }
        if (self->far_count >= FAR_BATCH) {
            flush_far(self);
        } else if (self->tail - self->head > left_in_queue) {
            visit(self, self->queue[self->head++ % QUEUE_SIZE]);
        }
    }
}

/* Where many objects wait, their neighbours will be wanted too, and so will those of the next line. */
static void fetch_ahead(const marker *self, uint64_t first_word) {
    address start = self->map.start + ((first_word + WORDS_PER_LINE) << BITS_SHIFT);
    for (address at = start; at < start + (WORDS_PER_LINE << BITS_SHIFT); at += CACHE_LINE_BYTES)
        __builtin_prefetch(memory_at(at));
}

static void take_line(marker *self, uint64_t first_word) {
    uint64_t before = self->tail;
    for (uint64_t word = first_word; word < first_word + WORDS_PER_LINE; word++) {
        uint64_t bits =
            atomic_load(&self->map.waiting[word]) ? atomic_exchange(&self->map.waiting[word], 0) : 0;
        for (; bits != 0; bits &= bits - 1)
            reach(self, (word << BITS_SHIFT) + (uint64_t)__builtin_ctzll(bits) * WORD_BYTES);
    }
    if (self->tail - before >= DENSE_LINE) fetch_ahead(self, first_word);
}

static void sweep_stretch(marker *self, uint64_t number,
                          void (*visit_queued)(marker *self, uint64_t left_in_queue)) {
    enum { SUMMARIES = 1 << (STRETCH_SHIFT - SUMMARY_SHIFT) };
    for (uint64_t at = number * SUMMARIES; at < (number + 1) * SUMMARIES; at++) {
        uint64_t lines = bits_at(&self->map.summary[at]) ? atomic_exchange(&self->map.summary[at], 0) : 0;
        for (; lines != 0; lines &= lines - 1) {
            take_line(self, (at * 64 + (uint64_t)__builtin_ctzll(lines)) * WORDS_PER_LINE);
            visit_queued(self, QUEUE_LEAD);
        }
    }
    visit_queued(self, 0);
}

/* The next that has objects waiting, which is then this thread's for the rest of the sweep. */
static bool take_stretch(marking *marks, size_t *taken) {
    const heap_map *map = &marks->map;
    size_t from = atomic_load(&marks->next_task);
    for (size_t at = from; at < map->stretch_count;) {
        uint64_t bits = atomic_load(&map->unswept[at / 64]) >> at % 64;
        if (bits == 0) {
            at = (at | 63) + 1;
            continue;
        }
        *taken = at + (size_t)__builtin_ctzll(bits);
        if (atomic_compare_exchange_strong(&marks->next_task, &from, *taken + 1)) {
            atomic_fetch_and(&map->unswept[*taken / 64], ~(UINT64_C(1) << *taken % 64));
            return true;
        }
        at = from;
    }
    return false;
}

static void sweep_together(void *context, size_t worker) {
    marking *marks = context;
    marker *self = &marks->markers[worker];
    self->near_bytes = 1 << STRETCH_SHIFT;
    for (size_t number = 0; may_go_on(self) && take_stretch(marks, &number);) {
        self->near_start = number << STRETCH_SHIFT;
        sweep_stretch(self, number, visit_in_stretch);
        flush_far(self);
    }
}

static void sweep_alone(void *context, size_t worker) {
    marking *marks = context;
    marker *self = &marks->markers[worker];
    for (size_t number = 0; self->near_bytes != 0 && take_stretch(marks, &number);)
        sweep_stretch(self, number, visit_alone);
}

static void follow_parts(void *context, size_t worker) {
    marking *marks = context;
    marker *self = &marks->markers[worker];
    self->near_bytes = 0;
    for (size_t number = atomic_fetch_add(&marks->next_task, 1);
         number < marks->parts.count && may_go_on(self); number = atomic_fetch_add(&marks->next_task, 1)) {
        follow_elements(self, marks->parts.items[number]);
    }
    flush_far(self);
}

static void run_tasks(marking *marks, worker_job *job, bool is_shared) {
    atomic_store(&marks->next_task, 0);
    if (is_shared) worker_pool_run(marks->workers, job, marks);
    if (!is_shared) job(marks, 0);
}

static void go_alone(marker *self) {
    self->near_start = 0;
    self->near_bytes = self->spot.heap_bytes;
}

static uint64_t take_waiting_count(marking *marks) {
    uint64_t count = 0;
    for (size_t i = 0; i < marks->workers->size; i++) {
        count += marks->markers[i].left_waiting;
        marks->markers[i].left_waiting = 0;
    }
    return count;
}

bool marking_spread(marking *marks) {
    marker *leader = marks->markers;
    while (may_go_on(leader)) {
        visit_alone(leader, 0);
        flush_far(leader);
        if (marks->parts.count > 0) run_tasks(marks, follow_parts, marks->parts.count > 2);
        marks->parts.count = 0;
        uint64_t waiting = take_waiting_count(marks);
        go_alone(leader);
        if (waiting == 0) break;
        run_tasks(marks, waiting >= WORTH_SHARING ? sweep_together : sweep_alone, waiting >= WORTH_SHARING);
    }
    return !atomic_load(&marks->is_stopped);
}

void marking_add(marking *marks, address object) {
    follow(marks->markers, object);
}

void marking_set_reached(marking *marks, address object, bool is_reached) {
    uint64_t offset = object - marks->map.start;
    _Atomic uint64_t *word = &marks->map.reached[offset >> BITS_SHIFT];
    atomic_store(word, is_reached ? bits_at(word) | bit_for(offset) : bits_at(word) & ~bit_for(offset));
}

void marking_add_link(marking *marks, link_found pointer) {
    add_link(marks->markers, pointer);
}

address marking_take_virtual_thread(marking *marks) {
    for (findings *found = marks->found; found < marks->found + marks->workers->size; found++) {
        if (found->virtual_threads.count > 0)
            return found->virtual_threads.items[--found->virtual_threads.count];
    }
    return 0;
}

bool marking_open(marking *marks, uint64_t used_bytes) {
    pthread_mutex_init(&marks->shapes.lock, NULL);
    pthread_mutex_init(&marks->parts_lock, NULL);
    marks->markers = pages_create(MAX_WORKERS * sizeof(marker), SMALL_PAGES);
    if (!heap_map_open(&marks->map, &marks->layout->spot, used_bytes) || !marks->markers) return false;
    for (size_t i = 0; i < marks->workers->size; i++) {
        marks->markers[i] =
            (marker){.spot = marks->layout->spot, .map = marks->map, .all = marks, .found = &marks->found[i]};
        marks->found[i].shapes = &marks->markers[i].shapes;
    }
    go_alone(marks->markers);
    return true;
}

void marking_free(marking *marks) {
    for (findings *found = marks->found; found < marks->found + MAX_WORKERS; found++) {
        array_free(&found->links);
        array_free(&found->names);
        array_free(&found->buffers);
        array_free(&found->virtual_threads);
        if (found->shapes) id_map_free(&found->shapes->by_klass);
    }
    array_free(&marks->parts);
    pthread_mutex_destroy(&marks->parts_lock);
    pages_free(marks->markers, MAX_WORKERS * sizeof(marker));
    shape_table_free(&marks->shapes);
    heap_map_free(&marks->map);
}
