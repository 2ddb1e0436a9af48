#include "agent/engines/direct/marking/shape_table.h"

static shape *add(shape_table *table, const hotspot *spot, address klass) {
    shape *form = shape_create(spot, klass);
    if (!form || !array_push(&table->shapes, form)) {
        free(form);
        return NULL;
    }
    form->number = (uint32_t)table->shapes.count - 1;
    return id_map_put(&table->by_klass, klass, (address)form) ? form : NULL;
}

const shape *shape_table_find(shape_table *table, shape_cache *cache, const hotspot *spot, address object) {
    address klass = klass_of(spot, object);
    const shape *form = memory_at(id_map_get(&cache->by_klass, klass));
    if (!form) {
        pthread_mutex_lock(&table->lock);
        form = memory_at(id_map_get(&table->by_klass, klass));
        if (!form) form = add(table, spot, klass);
        pthread_mutex_unlock(&table->lock);
        if (!form || !id_map_put(&cache->by_klass, klass, (address)form)) return NULL;
    }
    uint64_t bits = klass_bits(spot, object);
    cache->recent[recent_slot(bits)].klass_bits = bits;
    cache->recent[recent_slot(bits)].form = form;
    return form;
}

void shape_table_free(shape_table *table) {
    for (size_t i = 0; i < table->shapes.count; i++) free(table->shapes.items[i]);
    array_free(&table->shapes);
    id_map_free(&table->by_klass);
    pthread_mutex_destroy(&table->lock);
}
