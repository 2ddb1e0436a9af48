#include "analysis/leaks/judge/class_loading.h"

bool holds_classes(const survey *taken, uint32_t head) {
    const hop *step = &survey_route(taken, head)->step;
    return step->start == FROM_SETTLED_CLASS ||
           (step->start == FROM_OBJECT && step->kind == HL_POINTER_DEFINED_CLASS);
}

static uint64_t shape_of(const survey *taken, const hl_class *type) {
    uint64_t fields = 0;
    for (uint32_t i = 0; i < type->field_count; i++) fields += !type->fields[i].is_static;
    return pair_key(type->superclass ? taken->facts[type->superclass->number].namesake : 0, fields);
}

/* The classes that a holding gained on one route. */
static double classes_gained(const holding_list *found, uint32_t position, uint32_t number) {
    const hl_class *type = survey_route(found->taken, number)->step.mirrored;
    if (found->of_route[number] != position || !type || type->loader == 0 || type->flags & HL_CLASS_ARRAY)
        return 0;
    series objects = survey_series(found->taken, number, OBJECTS);
    return series_change(&objects, &found->taken->points) > 0 ? series_change(&objects, &found->taken->points)
                                                              : 0;
}

/* Classes that a generator makes have one shape, and those that people write do not. The first loop is a
 * majority vote. */
static bool are_generated(const holding_list *found, uint32_t position) {
    const survey *taken = found->taken;
    uint64_t commonest = 0;
    double lead = 0;
    for (uint32_t number = 1; number < taken->map.routes.count; number++) {
        double gained = classes_gained(found, position, number);
        uint64_t shape = gained > 0 ? shape_of(taken, survey_route(taken, number)->step.mirrored) : commonest;
        lead += shape == commonest ? gained : -gained;
        if (lead < 0) commonest = shape;
        if (lead < 0) lead = -lead;
    }
    double all = 0;
    double alike = 0;
    for (uint32_t number = 1; number < taken->map.routes.count; number++) {
        double gained = classes_gained(found, position, number);
        all += gained;
        if (gained > 0 && shape_of(taken, survey_route(taken, number)->step.mirrored) == commonest)
            alike += gained;
    }
    return alike >= LEAST_MADE_CLASSES && alike >= 0.8 * all;
}

/* The JVM's own roots hold the constants of the boot classes. */
static bool is_in_jvms_table(const survey *taken, uint32_t head) {
    const route *each = survey_route(taken, head);
    const hop *root = each->depth == 1 ? &each->step : &survey_route(taken, each->parent)->step;
    return root->start == FROM_ROOT &&
           (root->root_kind == HL_ROOT_SYSTEM_CLASS || root->root_kind == HL_ROOT_OTHER) &&
           (each->depth == 1 || each->step.kind == HL_POINTER_ELEMENT);
}

static bool keeps_pace_with_classes(const survey *taken, const series *fill) {
    const points *at = &taken->points;
    for (size_t point = 1; point < at->count; point++) {
        double loaded = source_classes_by(taken->recording, at->dumps[point]) -
                        source_classes_by(taken->recording, at->dumps[point - 1]);
        if (fill->at[point] - fill->at[point - 1] > RECORDS_FOR_A_CLASS * loaded) return false;
    }
    return series_change(fill, at) > 0;
}

/* Only the JDK's own fields lead to it, from a root or from a loader. */
static bool is_jdks_record(const survey *taken, uint32_t head) {
    for (uint32_t at = head; at != 0; at = survey_route(taken, at)->parent) {
        const hop *step = &survey_route(taken, at)->step;
        if (step->start == FROM_ROOT && step->root_kind != HL_ROOT_OTHER &&
            step->root_kind != HL_ROOT_SYSTEM_CLASS && at == head)
            return false;
        uint16_t traits = step->owner ? taken->facts[step->owner->number].traits : TRAIT_JDK;
        if (traits & TRAIT_LOADER) return true;
        if (!(traits & (TRAIT_JDK | TRAIT_CONTAINER)) &&
            !(step->declarer && taken->facts[step->declarer->number].traits & TRAIT_MIRROR))
            return false;
    }
    return true;
}

bool is_class_loading(const holding_list *found, uint32_t position, bool is_leak) {
    const survey *taken = found->taken;
    const holding *held = &found->all.items[position];
    if (holds_classes(taken, held->head)) return !is_leak || !are_generated(found, position);
    return held->loaders_gained <= 0 &&
           (is_in_jvms_table(taken, held->head) ||
            (keeps_pace_with_classes(taken, holding_fill(held, &taken->points)) &&
             is_jdks_record(taken, held->head)));
}
