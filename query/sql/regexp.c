#include "query/sql/regexp.h"

#include <ctype.h>
#include <locale.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

static void free_pattern(void *pattern) {
    regfree(pattern);
    free(pattern);
}

/* glibc would take Java's \d for a plain d, and a back-reference can take exponential time. */
static bool has_foreign_escape(const char *text) {
    for (; (text = strchr(text, '\\')) && text[1]; text += 2) {
        if (isalnum((unsigned char)text[1]) && !strchr("wWsSbB", text[1])) return true;
    }
    return false;
}

/* Null, with the call failed. */
static regex_t *compile(sqlite3_context *call, const char *text) {
    char problem[128] =
        "of escaped letters and digits it has only \\w, \\s, \\b and their capitals; for \\d write [0-9]";
    regex_t *pattern = malloc(sizeof *pattern);
    if (pattern && !has_foreign_escape(text)) {
        int result = regcomp(pattern, text, REG_EXTENDED | REG_NOSUB);
        if (result == 0) return pattern;
        regerror(result, pattern, problem, sizeof problem);
    }
    char *message =
        pattern ? sqlite3_mprintf("REGEXP takes a POSIX extended expression, not '%.100s': %s", text, problem)
                : NULL;
    message ? sqlite3_result_error(call, message, -1) : sqlite3_result_error_nomem(call);
    sqlite3_free(message);
    free(pattern);
    return NULL;
}

static void match(sqlite3_context *call, int argument_count, sqlite3_value **arguments) {
    (void)argument_count;
    const char *source = (const char *)sqlite3_value_text(arguments[0]);
    const char *text = (const char *)sqlite3_value_text(arguments[1]);
    if (!source || !text) return;
    locale_t before = uselocale(sqlite3_user_data(call));
    regex_t *known = sqlite3_get_auxdata(call, 0);
    regex_t *pattern = known ? known : compile(call, source);
    if (pattern) sqlite3_result_int(call, regexec(pattern, text, 0, NULL, 0) == 0);
    if (pattern && !known) sqlite3_set_auxdata(call, 0, pattern, free_pattern);
    uselocale(before);
}

static void free_locale(void *locale) {
    if (locale) freelocale(locale);
}

/* On a system without this locale, a pattern matches bytes and not characters. */
bool regexp_register(sqlite3 *database) {
    return sqlite3_create_function_v2(database, "regexp", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                      newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), match, NULL, NULL,
                                      free_locale) == SQLITE_OK;
}
