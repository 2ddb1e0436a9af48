#include "agent/direct/shape_table.h"

static shape *add(shape_table *table, const hotspot *spot, address klass) {
    shape *form = shape_create(spot, klass);
    if (!form || !array_push(&table->shapes, form)) {
        free(form);
        return NULL;
    }
    form->number = (uint32_t)table->shapes.count - 1;
    return id_map_put(&table->by_klass, klass, (address)form) ? form : NULL;
}

const shape *shape_table_find(shape_table *table, id_map *cache, const hotspot *spot, address klass) {
    pthread_mutex_lock(&table->lock);
    const shape *form = shape_cached(&table->by_klass, klass);
    if (!form) form = add(table, spot, klass);
    pthread_mutex_unlock(&table->lock);
    return form && id_map_put(cache, klass, (address)form) ? form : NULL;
}

void shape_table_free(shape_table *table) {
    for (size_t i = 0; i < table->shapes.count; i++) free(table->shapes.items[i]);
    array_free(&table->shapes);
    id_map_free(&table->by_klass);
    pthread_mutex_destroy(&table->lock);
}
