#include "analysis/leaks/explain/accepting.h"

#include "base/text/pattern.h"

#include <string.h>

static const char *target_name(const hop *step) {
    return step->mirrored ? step->mirrored->name : step->target->name;
}

/* By its field or method, with its package or without, or by a class at either end. */
static bool is_named(const char *patterns, const hop *step) {
    bool matches = patterns_choose(patterns, target_name(step)) ||
                   patterns_choose(patterns, short_class_name(target_name(step)));
    for (hop_style style = HOP_FULL; !matches && style <= HOP_SHORT; style += HOP_SHORT) {
        buffer text = {0};
        hop once = *step;
        once.is_repeated = false;
        hop_put(&text, &once, style);
        const char *name = buffer_string(&text);
        matches = patterns_choose(patterns, step->method ? name + strlen("local in ") : name);
        buffer_free(&text);
    }
    return matches;
}

bool is_accepted(const suspect *leak, const acceptance *rules, const points *at) {
    bool has_class = !rules->class_pattern;
    bool is_ignored =
        rules->ignored && leak->subject_count == 1 && patterns_choose(rules->ignored, leak->subjects);
    for (const hop *step = leak->path.items; step < leak->path.items + leak->path.count; step++) {
        has_class = has_class || pattern_matches(rules->class_pattern, target_name(step));
        is_ignored |= rules->ignored && is_named(rules->ignored, step);
    }
    for (size_t i = 0; rules->ignored && i < leak->other_holders.count; i++)
        is_ignored |= is_named(rules->ignored, &leak->other_holders.items[i]);
    double bytes = series_change(&leak->bytes, at) + leak->native_grown_bytes;
    return is_ignored || !has_class || (rules->least_bytes > 0 && bytes < (double)rules->least_bytes) ||
           (rules->least_objects > 0 && series_change(&leak->objects, at) < (double)rules->least_objects);
}
