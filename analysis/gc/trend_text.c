#include "analysis/gc/trend_text.h"

#include "base/text/quantity.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* In percent. */
#define POOR_THROUGHPUT 50

__attribute__((format(printf, 2, 3))) static void say(trend_words *words, const char *format, ...) {
    size_t used = strlen(words->text);
    va_list values;
    va_start(values, format);
    vsnprintf(words->text + used, sizeof words->text - used, format, values);
    va_end(values);
}

static short_text bytes_text(double bytes) {
    return size_text((uint64_t)fmin(fabs(bytes), 0x1p62));
}

static void say_run(trend_words *words, const gc_figures *figures) {
    if (figures->runs > 1) say(words, " in run %u", figures->heap.judged_run);
}

static void say_exhausted(trend_words *words, const gc_figures *figures) {
    const exhaustion *room = &figures->heap.judged_room;
    say(words, "The heap %s exhausted", room->has_passed ? "was" : "is");
    say_run(words, figures);
    say(words, ": collections no longer freed it");
    if (room->found.at >= 0)
        say(words, " at %s", duration_text((uint64_t)fmin(room->found.at * 1e9, 0x1p62)).text);
    if (room->found.bytes > 0 && room->found.size > 0)
        say(words, ", with %s of %s in use", bytes_text(room->found.bytes).text,
            bytes_text(room->found.size).text);
    say(words, ". %s",
        room->has_passed ? "It had room again later, perhaps after an OutOfMemoryError."
                         : "The program is close to an OutOfMemoryError, or has had one.");
    say(words, " To see what fills it, take a heap dump (-XX:+HeapDumpOnOutOfMemoryError) and run heaplapse "
               "dominators on it. If all of that is needed, raise -Xmx.");
}

static void say_steady(trend_words *words, const gc_figures *figures, double first, double last) {
    say(words, "The heap after collection %s", last > 1.5 * first ? "has levelled off" : "is steady");
    say_run(words, figures);
    say(words, ": %s at first and %s in the end.", bytes_text(first).text, bytes_text(last).text);
    double throughput = gc_figures_throughput(figures);
    if (throughput < POOR_THROUGHPUT)
        say(words, " But pauses take %.0f%% of the time, which a larger -Xmx may reduce.", 100 - throughput);
}

static void say_rising(trend_words *words, const gc_figures *figures, double first, double last) {
    const trend *judged = &figures->heap.judged;
    say(words, "The heap after collection keeps rising");
    say_run(words, figures);
    say(words, ", from %s to %s", bytes_text(first).text, bytes_text(last).text);
    if (figures->heap.is_trend_timed && judged->slope > 0)
        say(words, ", or %s an hour", bytes_text(judged->slope * 3600).text);
    if (judged->verdict == TREND_RISING) {
        say(words, ". That looks like a leak.");
    } else if (judged->is_proven) {
        say(words, ". The readings are few or uneven, so this may be a leak or a long warm-up.");
    } else {
        say(words, ". The old generation was seldom collected, so this may be a leak or only garbage.");
    }
}

trend_words trend_text(const gc_figures *figures) {
    trend_words words = {""};
    const trend *judged = &figures->heap.judged;
    double first = judged->floors[0].bytes;
    double last = judged->floors[judged->floor_count ? judged->floor_count - 1 : 0].bytes;
    if (judged->verdict == TREND_EXHAUSTED) {
        say_exhausted(&words, figures);
    } else if (judged->verdict == TREND_STEADY) {
        say_steady(&words, figures, first, last);
    } else if (judged->verdict != TREND_UNKNOWN) {
        say_rising(&words, figures, first, last);
    } else if (judged->floor_count > 0) {
        say(&words, "The heap after collection went from %s to %s", bytes_text(first).text,
            bytes_text(last).text);
        say_run(&words, figures);
        say(&words, ", which does not yet tell a leak from garbage. A longer log may.");
    } else if (figures->heap.measures[HEAP_AFTER].count > 0) {
        say(&words, "There are too few collections to show a trend.");
    } else {
        say(&words, "The log has no sizes of the heap, so it shows no trend.");
    }
    return words;
}
