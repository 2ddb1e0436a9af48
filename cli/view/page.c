#include "cli/view/page.h"

#include "cli/output/output.h"

#include <stdio.h>
#include <sys/random.h>

#define EMBED(name, file)                                                         \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" VIEWER_FOLDER "/" file \
            "\"\n.byte 0\n.popsection");                                          \
    extern const char(name)[]

EMBED(viewer_script, "viewer.js");
EMBED(viewer_styles, "viewer.css");

secret secret_create(void) {
    secret result;
    uint8_t bits[sizeof result.text / 2];
    require_memory(getrandom(bits, sizeof bits, 0) == sizeof bits);
    for (size_t i = 0; i < sizeof bits; i++) snprintf(result.text + 2 * i, 3, "%02x", bits[i]);
    return result;
}

/* A < can only be inside a string, and no name may end the element. */
static void put_embedded(buffer *page, const json_t *embedded) {
    char *text = json_dumps(embedded, JSON_COMPACT | JSON_ENSURE_ASCII);
    require_memory(text);
    buffer_put_string(page, "<script type=\"application/json\" id=\"report\">");
    for (const char *at = text; *at; at++) {
        if (*at == '<') buffer_put_string(page, "\\u003c");
        if (*at != '<') buffer_put_byte(page, (uint8_t)*at);
    }
    buffer_put_string(page, "</script>\n");
    free(text);
}

buffer page_create(const json_t *embedded) {
    secret nonce = secret_create();
    buffer page = {0};
    buffer_put_string(
        &page, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; base-uri 'none'; "
               "form-action 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'nonce-");
    buffer_put_string(&page, nonce.text);
    buffer_put_string(&page, embedded ? "'\">\n" : "'; connect-src 'self'\">\n");
    buffer_put_string(&page,
                      "<meta name=\"viewport\" content=\"width=device-width\">\n<title>heaplapse</title>\n"
                      "<link rel=\"icon\" href=\"data:,\">\n<style>");
    buffer_put_string(&page, viewer_styles);
    buffer_put_string(
        &page,
        "</style>\n<body>\n<noscript>This page needs JavaScript.</noscript>\n<div id=\"app\"></div>\n");
    if (embedded) put_embedded(&page, embedded);
    buffer_put_string(&page, "<script nonce=\"");
    buffer_put_string(&page, nonce.text);
    buffer_put_string(&page, "\">");
    buffer_put_string(&page, viewer_script);
    buffer_put_string(&page, "</script>\n");
    require_memory(!page.failed);
    return page;
}
