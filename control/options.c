#include "control/options.h"

#include "base/containers/array.h"
#include "base/text/net_address.h"
#include "base/text/pattern.h"
#include "base/text/quantity.h"
#include "base/text/text.h"

#include <heaplapse/events.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* The descriptions of the classes of an empty JVM take about this much. */
enum { LEAST_KEEP = 64 << 10 };

#define AT(member) offsetof(recording_options, member)

const option_spec option_specs[] = {
    {"file", OPTION_PATH, "PATH", NULL, "heaplapse-%p-%t.lapse", AT(file),
     "The recording; %p is the pid, %t the start time"},
    {"overwrite", OPTION_CHOICE, "off|on|backup", NULL, "off", AT(overwrite),
     "Replace the file if it exists; backup first renames it to FILE.old"},
    {"interval", OPTION_DURATION, "TIME", "off", "60s", AT(interval_ns),
     "From the end of a dump to the next; off for dumps on request only"},
    {"on-growth", OPTION_RISE, "SIZE|N%", "off", "off", AT(on_growth),
     "Dump when the heap after a collection has risen this much; interval is then off unless given"},
    {"pause-budget", OPTION_SHARE, "N%", "off", "off", AT(pause_budget),
     "Put dumps off so that they pause at most this share of the time"},
    {"keep", OPTION_SIZE, "SIZE", "off", "off", AT(keep),
     "Take at most this much disk, by thinning older dumps"},
    {"count", OPTION_COUNT, "N", "off", "off", AT(count), "Stop after this many dumps"},
    {"gc", OPTION_CHOICE, "off|on", NULL, "off", AT(gc), "Force a collection before each dump"},
    {"engine", OPTION_CHOICE, "auto|tags|direct", NULL, "auto", AT(engine),
     "auto uses tags while they pause briefly, and then direct, which writes to object headers"},
    {"addresses", OPTION_CHOICE, "off|on", NULL, "off", AT(addresses),
     "Record where each object lies; needs the direct engine"},
    {"scan", OPTION_CHOICE, "reachable|full", NULL, "reachable", AT(scan),
     "full adds a pass that counts what the walk did not reach"},
    {"values", OPTION_CHOICE, "off|on", NULL, "off", AT(values),
     "Record primitive fields, strings and array lengths too"},
    {"max-array", OPTION_COUNT, "N", NULL, "256", AT(max_array),
     "With values, keep this many elements of each primitive array"},
    {"alloc", OPTION_SIZE, "SIZE", "off", "off", AT(alloc),
     "Sample an allocation stack about every so many bytes, such as 512k"},
    {"calls", OPTION_PATTERNS, "PATTERNS", "off", "off", AT(calls),
     "Count the calls of these classes, such as 'com.shop.*;!*Dto'"},
    {"max-call-detail", OPTION_COUNT, "N", NULL, "500000", AT(max_call_detail),
     "Tell apart this many instances, and frames between dumps"},
    {"on-oom", OPTION_CHOICE, "off|on", NULL, "off", AT(on_oom), "Dump at the first OutOfMemoryError"},
    {"on-exit", OPTION_CHOICE, "off|on", NULL, "off", AT(on_exit), "Dump when the JVM exits"},
    {"max-pause", OPTION_DURATION, "TIME", "off", "off", AT(max_pause_ns),
     "Abandon a dump that stalls the program longer"},
    {"max-wait", OPTION_DURATION, "TIME", "off", "2s", AT(max_wait_ns),
     "Abandon a dump that keeps the program waiting longer for the disk"},
    {"max-size", OPTION_SIZE, "SIZE", "off", "off", AT(max_size), "Stop when the file is larger"},
    {"max-memory", OPTION_SIZE, "SIZE", "auto", "auto", AT(max_memory),
     "Stop rather than let a dump take more native memory"},
    {"walk", OPTION_CHOICE, "auto|follow", NULL, "auto", AT(walk),
     "follow always uses JVMTI's FollowReferences"},
    {"gcspy", OPTION_ADDRESS, "[HOST:]PORT", "off", "off", AT(gcspy),
     "Serve GCspy clients here; loopback unless a host is named"},
    {"gcspy-wait", OPTION_CHOICE, "off|on", NULL, "off", AT(gcspy_wait),
     "Hold the program until a GCspy client connects"},
    {"gcspy-max-hold", OPTION_DURATION, "TIME", "off", "60s", AT(gcspy_max_hold_ns),
     "End a GCspy client's pause after this long"},
    {"gcspy-remote-pause", OPTION_CHOICE, "off|on", NULL, "off", AT(gcspy_remote_pause),
     "Let a GCspy client on another machine pause the program"},
};
const size_t option_spec_count = COUNT_OF(option_specs);

const option_spec *option_find(const char *key) {
    for (size_t i = 0; i < option_spec_count; i++) {
        if (strcmp(option_specs[i].key, key) == 0) return &option_specs[i];
    }
    return NULL;
}

static bool parse_rise(const char *text, uint64_t *value) {
    enum { MOST_TIMES = 100 };
    if (!parse_percentage(text, value)) return parse_size(text, value) && *value > 0;
    bool ok = *value > 0 && *value / WHOLE_SHARE <= MOST_TIMES;
    *value |= RISE_IS_SHARE;
    return ok;
}

static bool parse_value(const option_spec *spec, const char *text, uint64_t *value) {
    if (spec->unlimited && strcmp(text, spec->unlimited) == 0) {
        *value = UNLIMITED;
        return true;
    }
    switch (spec->kind) {
    case OPTION_DURATION: return parse_duration(text, value);
    case OPTION_COUNT: return parse_count(text, value) && *value > 0;
    case OPTION_SIZE: return parse_size(text, value) && *value > 0;
    case OPTION_SHARE: return parse_percentage(text, value) && *value > 0 && *value <= WHOLE_SHARE;
    case OPTION_RISE: return parse_rise(text, value);
    default: return parse_choice(spec->form, text, value);
    }
}

static const char *expectation(const option_spec *spec) {
    switch (spec->kind) {
    case OPTION_DURATION: return "a time with its unit, such as 300ms, 30s or 5m";
    case OPTION_COUNT: return "a whole number from 1";
    case OPTION_SIZE: return "a size such as 512k, 100m or 2g";
    case OPTION_SHARE: return "a share up to 100%, such as 0.5%";
    case OPTION_RISE: return "a size such as 200m, or a share such as 10%";
    default: return spec->form;
    }
}

/* They add to those that were given before. */
static bool add_patterns(char *member, const option_spec *spec, const char *value, hl_error *error) {
    size_t length = strlen(member);
    if (strcmp(value, spec->unlimited) == 0) {
        *member = 0;
        return true;
    }
    if (!value[strspn(value, PATTERN_SEPARATORS)] || strpbrk(value, "/[]?\\'\"|^") ||
        length + strlen(value) + 1 >= PATH_MAX)
        return fail(error, HL_INVALID,
                    "option '%s' takes names of classes with dots and *, such as com.shop.*, not '%.100s'",
                    spec->key, value);
    snprintf(member + length, PATH_MAX - length, "%s%s", length ? ";" : "", value);
    return true;
}

static bool only_excludes(const char *patterns) {
    for (const char *at = patterns; *(at += strspn(at, PATTERN_SEPARATORS));
         at += strcspn(at, PATTERN_SEPARATORS)) {
        if (*at != '!' && *at != '-') return false;
    }
    return *patterns;
}

bool options_set(recording_options *options, const option_spec *spec, const char *value, hl_error *error) {
    char *member = (char *)options + spec->offset;
    if (spec->kind == OPTION_PATTERNS) return add_patterns(member, spec, value, error);
    if (spec->kind == OPTION_ADDRESS) {
        net_address address;
        bool is_off = strcmp(value, spec->unlimited) == 0;
        snprintf(member, PATH_MAX, "%s", is_off ? "" : value);
        return is_off || net_address_parse(&address, value) ||
               fail(error, HL_INVALID,
                    "option '%s' takes an address such as 3000 or 0.0.0.0:3000, or off, not '%.100s'",
                    spec->key, value);
    }
    if (spec->kind == OPTION_PATH) {
        if (!*value || strlen(value) >= PATH_MAX) {
            return fail(error, HL_INVALID, "option '%s' takes a path of 1 to %d bytes", spec->key,
                        PATH_MAX - 1);
        }
        memcpy(member, value, strlen(value) + 1);
        return true;
    }
    uint64_t number = 0;
    if (!parse_value(spec, value, &number)) {
        return fail(error, HL_INVALID, "option '%s' takes %s%s%s, not '%.100s'", spec->key, expectation(spec),
                    spec->unlimited ? ", or " : "", spec->unlimited ? spec->unlimited : "", value);
    }
    memcpy(member, &number, sizeof number);
    options->has_interval |= spec->offset == AT(interval_ns);
    if (spec->offset == AT(on_growth) && number != UNLIMITED && !options->has_interval)
        options->interval_ns = UNLIMITED;
    return true;
}

void options_init(recording_options *options) {
    hl_error none = {0};
    *options = (recording_options){0};
    for (size_t i = 0; i < option_spec_count; i++)
        options_set(options, &option_specs[i], option_specs[i].initial, &none);
    options->has_interval = false;
}

static bool set_pair(recording_options *options, char *key, bool is_whole_text, hl_error *error) {
    char *value = strchr(key, '=');
    if (value) *value++ = 0;
    const option_spec *spec = option_find(key);
    if (spec && value) return options_set(options, spec, value, error);
    if (spec && is_whole_text) {
        /* jcmd cuts an unquoted argument at its first '='. */
        return fail(error, HL_INVALID,
                    "option '%s' has no value: write %s=%s. If you used jcmd, quote the options twice: "
                    "jcmd PID JVMTI.agent_load LIBRARY '\"key=value,key=value\"'",
                    key, key, spec->form);
    }
    if (spec) return fail(error, HL_INVALID, "option '%s' has no value: write %s=%s", key, key, spec->form);

    nearest_word nearest = {.typed = key};
    for (size_t i = 0; i < option_spec_count; i++) nearest_word_offer(&nearest, option_specs[i].key);
    return fail(
        error, HL_INVALID, "unknown option '%.100s'; did you mean '%s'?%s", key, nearest.best,
        value || is_whole_text ? "" : " For a comma inside a value, write \\, and between patterns write ;");
}

bool options_check(const recording_options *options, hl_error *error) {
    if (options->addresses && options->engine == ENGINE_TAGS)
        return fail(error, HL_INVALID, "option 'addresses' needs 'engine' to be direct or auto");
    if (options->max_array > HL_MAX_ARRAY_ELEMENTS)
        return fail(error, HL_INVALID, "option 'max-array' takes at most %d", HL_MAX_ARRAY_ELEMENTS);
    if (options->keep < LEAST_KEEP)
        return fail(error, HL_INVALID,
                    "option 'keep' is too small for any dump; give it 4m, and 24 bytes for each object");
    if (only_excludes(options->calls))
        return fail(error, HL_INVALID,
                    "option 'calls' only excludes; add the classes to trace, such as com.shop.*");
    return !options->gcspy_wait || *options->gcspy ||
           fail(error, HL_INVALID, "option 'gcspy-wait' needs 'gcspy' to name a port");
}

bool options_parse(recording_options *options, const char *text, hl_error *error) {
    options_init(options);
    bool is_one_pair = text && !strchr(text, ',');
    buffer pair = {0};
    bool ok = true;
    while (ok && text && *text) {
        text += strspn(text, " \t\r\n");
        for (pair.size = 0; *text && *text != ','; text++) {
            if (text[0] == '\\' && (text[1] == ',' || text[1] == '\\')) text++;
            buffer_put_byte(&pair, (uint8_t)*text);
        }
        if (*text) text++;
        /* A start-up script saved on Windows leaves a carriage return on its last argument. */
        while (pair.size > 0 && strchr("\r\n", pair.bytes[pair.size - 1])) pair.size--;
        if (pair.size == 0) continue;
        buffer_put_byte(&pair, 0);
        ok = pair.failed ? fail_memory(error) : set_pair(options, (char *)pair.bytes, is_one_pair, error);
    }
    buffer_free(&pair);
    return ok && options_check(options, error);
}

void options_put_pair(buffer *out, const char *key, const char *value) {
    if (out->size > 0) buffer_put_byte(out, ',');
    buffer_put_string(out, key);
    buffer_put_byte(out, '=');
    for (; *value; value++) {
        if (*value == ',' || *value == '\\') buffer_put_byte(out, '\\');
        buffer_put_byte(out, (uint8_t)*value);
    }
}

void file_pattern_expand(buffer *out, const char *pattern, uint64_t pid, uint64_t start_ms) {
    for (; *pattern; pattern++) {
        char piece[32] = {*pattern};
        if (text_starts_with(pattern, "%p")) {
            snprintf(piece, sizeof piece, "%" PRIu64, pid);
        } else if (text_starts_with(pattern, "%t")) {
            /* With milliseconds, so that a recording begun right after another has its own name. */
            time_t seconds = (time_t)(start_ms / 1000);
            struct tm utc;
            size_t length = strftime(piece, sizeof piece, "%Y%m%d-%H%M%S", gmtime_r(&seconds, &utc));
            snprintf(piece + length, sizeof piece - length, "-%03u", (unsigned)(start_ms % 1000));
        }
        if (pattern[0] == '%' && pattern[1] && strchr("pt%", pattern[1])) pattern++;
        buffer_put_string(out, piece);
    }
}

void file_pattern_quote(buffer *out, const char *path) {
    for (; *path; path++) {
        if (*path == '%') buffer_put_byte(out, '%');
        buffer_put_byte(out, (uint8_t)*path);
    }
}
