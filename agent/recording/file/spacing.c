#include "agent/recording/file/spacing.h"

static bool is_landmark(const listed_dump *dumps, size_t count, size_t at) {
    return at == 0 || at == count - 1 || dumps[at].is_labelled;
}

size_t count_landmarks(const listed_dump *dumps, size_t count) {
    size_t found = 0;
    for (size_t at = 0; at < count; at++) found += is_landmark(dumps, count, at);
    return found;
}

/* It is never 0, even if the clock was set back. */
static double time_before(const listed_dump *dump) {
    return 1 + (dump->time_ms > dump[-1].time_ms ? (double)(dump->time_ms - dump[-1].time_ms) : 0);
}

/* Going back from the last, it keeps a dump once the gap to the one kept before is this part of that one's
 * age. */
static size_t space_out(listed_dump *dumps, size_t count, double part, double least_age,
                        bool among_labelled) {
    size_t kept = 1;
    double age = least_age;
    double gap = 0;
    dumps[count - 1].is_copied = true;
    for (size_t at = count - 1; at-- > 0;) {
        gap += time_before(&dumps[at + 1]);
        bool is_due = gap >= age * part;
        dumps[at].is_copied =
            at == 0 || (among_labelled ? dumps[at].is_labelled && is_due : dumps[at].is_labelled || is_due);
        if (!dumps[at].is_copied) continue;
        kept++;
        age += gap;
        gap = 0;
    }
    return kept;
}

void choose_dumps(listed_dump *dumps, size_t count, size_t most) {
    enum { HALVINGS = 60 };
    bool among_labelled = count_landmarks(dumps, count) > most;
    double least_age = count > 1 ? time_before(&dumps[count - 1]) : 1;
    double too_fine = 0;
    double enough = 0x1p44;
    for (int i = 0; i < HALVINGS; i++) {
        double part = (too_fine + enough) / 2;
        *(space_out(dumps, count, part, least_age, among_labelled) > most ? &too_fine : &enough) = part;
    }
    space_out(dumps, count, enough, least_age, among_labelled);
    if (most == 1 && count > 1) dumps[0].is_copied = false;
}
