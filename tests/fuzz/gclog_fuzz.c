/* libFuzzer target for GC logs, through to their figures. A form feed ends a file. */
#include "analysis/gc/gc_figures.h"
#include "gclog/parser.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static gc_figures figures;
    gc_figures_open(&figures, (time_window){NAN, NAN}, true);
    gc_parser *parser = gc_parser_create(gc_figures_listener(&figures));
    for (size_t at = 0, length = 0; at < size; at += length + 1) {
        const uint8_t *end = memchr(data + at, '\f', size - at);
        length = end ? (size_t)(end - data) - at : size - at;
        gc_parser_feed(parser, data + at, length);
        gc_parser_end_file(parser);
    }
    gc_parser_finish(parser);
    gc_parser_free(parser);
    double median = 0;
    durations_percentiles(&figures.times.pauses, &(double){50}, &median, 1);
    if (median > figures.times.pauses.longest_ns || gc_figures_throughput(&figures) > 100.001) abort();
    gc_figures_free(&figures);
    return 0;
}
