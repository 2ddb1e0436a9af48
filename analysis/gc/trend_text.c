#include "analysis/gc/trend_text.h"

#include "base/text/quantity.h"

#include <stdio.h>

static short_text bytes_text(double bytes) {
    return size_text((uint64_t)fmin(fabs(bytes), 0x1p62));
}

trend_words trend_text(const gc_figures *figures) {
    trend_words words;
    char *text = words.text;
    const trend *judged = &figures->heap.judged;
    if (judged->verdict == TREND_UNKNOWN)
        return figures->heap.measures[HEAP_AFTER].count
                   ? (trend_words){"There are too few collections to show a trend."}
                   : (trend_words){"The log has no sizes of the heap, so it shows no trend."};
    short_text first = bytes_text(judged->floors[0].bytes);
    short_text last = bytes_text(judged->floors[judged->floor_count - 1].bytes);
    char pace[64] = "";
    char run[32] = "";
    if (figures->heap.is_trend_timed && judged->slope > 0)
        snprintf(pace, sizeof pace, ", or %s an hour", bytes_text(judged->slope * 3600).text);
    if (figures->runs > 1) snprintf(run, sizeof run, " in run %u", figures->heap.judged_run);
    if (judged->verdict == TREND_STEADY) {
        bool has_risen = judged->floors[judged->floor_count - 1].bytes > 1.5 * judged->floors[0].bytes;
        snprintf(text, sizeof words.text, "The heap after collection %s%s: %s at first and %s in the end.",
                 has_risen ? "has levelled off" : "is steady", run, first.text, last.text);
    } else if (judged->has_slowed) {
        snprintf(text, sizeof words.text,
                 "The heap after collection rose through much of the log%s, from %s to %s, though not "
                 "steadily. That may be a leak or a long warm-up.",
                 run, first.text, last.text);
    } else {
        snprintf(text, sizeof words.text, "The heap after collection keeps rising%s, from %s to %s%s. %s",
                 run, first.text, last.text, pace,
                 judged->verdict == TREND_RISING
                     ? "That looks like a leak."
                     : "The old generation was seldom collected, so this may be a leak or only garbage.");
    }
    return words;
}
