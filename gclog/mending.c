#include "gclog/mending.h"

#include "gclog/decorators.h"
#include "gclog/details.h"
#include "gclog/legacy.h"
#include "gclog/scan.h"
#include "gclog/unified.h"

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

/* Wrapping between words drops the space, and wrapping at a column may cut a word or a number. */
static bool is_between_words(const char *start, const char *seam, const char *next) {
    static const char words[] =
        "pause|remark|cleanup|concurrent-|classes|weak|of |exhausted|overflow|references|roots|"
        "refs|thread|after|collect|unloading";
    char last = seam[-1];
    if (*next == ' ' || begins_with_any(next, "New|Gen:|OldGen|YoungGen")) return false;
    if (is_lower(*next)) return is_letter(last) && begins_with_any(next, words);
    if (*next == '(') return is_lower(last) && next[1] != ')';
    if (is_letter(*next)) return is_lower(last) || last == ':' || (!strchr("([", last) && is_lower(next[1]));
    return is_digit(*next) && (is_lower(last) || (last == ':' && seam - start > 1 && !is_digit(seam[-2])));
}

/* A bit of `doubts` takes the less likely choice at a seam. Returns where the last piece begins. */
static const char *join(line_mender *self, unsigned doubts) {
    char *seam = self->joined;
    char *end = seam;
    for (size_t i = 0; i < self->count; i++) {
        const char *piece = self->held + self->pieces[i].start;
        while (i > 0 && begins(piece, "  ")) piece++;
        if (i > 0 && is_between_words(self->joined, end, piece) != (doubts >> (i - 1) & 1)) *end++ = ' ';
        seam = end;
        end = stpcpy(end, piece);
    }
    return seam;
}

static const char *message_in(const char *line) {
    decorators found;
    return decorators_find(line, &found) ? found.message : unified_find_message(line);
}

/* The program's own output may follow any line, so the last piece must be needed to read the message. */
static bool joins_as_unified(line_mender *self) {
    for (unsigned doubts = 0; doubts < (1U << self->count) / 2; doubts++) {
        const char *seam = join(self, doubts);
        const char *message = message_in(self->joined);
        const char *end = message ? unified_end_of(message) : NULL;
        if (end && end > seam) return true;
    }
    return false;
}

static bool begins_anew(const char *line) {
    if (*line == '[' && is_digit(line[1])) return true;
    decorators found;
    return decorators_find(line, &found) && stamp_is_known(found.stamp);
}

void mending_end(line_mender *self) {
    for (size_t i = 0; i < self->count; i++)
        self->on_line(self->context, self->held + self->pieces[i].start, self->pieces[i].number);
    self->count = self->used = 0;
}

/* Whether the line may be more of what is held. */
static bool may_go_on(const line_mender *self, const char *line) {
    if (self->count == 0 || self->count == MOST_PIECES || begins_anew(line)) return false;
    bool is_cut = legacy_is_cut(self->held);
    /* Most lines of JDK 8 are closed details, which this spares the search for a message. */
    if (!is_cut && begins(self->held, "  ") && self->held[strlen(self->held) - 1] == ']') return false;
    if (legacy_has_opening(line)) return false;
    const char *message = message_in(self->held);
    if (!message) return is_cut && (strchr(line, ']') || !is_known_detail(line)) && !message_in(line);
    return !*message || *message == '[' || !unified_find_message(line);
}

void mending_add(line_mender *self, const char *line, uint64_t number) {
    size_t size = strlen(line) + 1;
    if (size > sizeof self->held - self->used || !may_go_on(self, line)) mending_end(self);
    self->pieces[self->count++] = (line_piece){self->used, number};
    memcpy(self->held + self->used, line, size);
    self->used += size;
    if (self->count == 1) return;
    if (!message_in(self->held)) {
        join(self, 0);
    } else if (!joins_as_unified(self)) {
        return;
    }
    self->used = (size_t)(stpcpy(self->held, self->joined) - self->held) + 1;
    self->count = 1;
}
