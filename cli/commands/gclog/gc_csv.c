#include "cli/commands/gclog/gc_output.h"
#include "cli/output/csv.h"

#include <stdio.h>
#include <time.h>

void gc_print_csv_titles(void) {
    puts("run,gc_id,start_s,uptime_s,time,type,kind,cause,full,duration_ms,heap_before_bytes,heap_after_"
         "bytes,heap_committed_bytes");
}

static void print_figure(double value, int decimals) {
    putchar(',');
    if (!isnan(value)) printf("%.*f", decimals, value);
}

static void print_time(double wall) {
    putchar(',');
    if (!(wall >= 0 && wall < 1e12)) return;
    long long ms = llround(wall * 1e3);
    time_t seconds = (time_t)(ms / 1000);
    struct tm parts;
    char text[32];
    if (gmtime_r(&seconds, &parts) && strftime(text, sizeof text, "%FT%T", &parts))
        printf("%s.%03lldZ", text, ms % 1000);
}

static void print_name(const char *name) {
    buffer cell = {0};
    csv_put_text(&cell, name);
    printf(",%s", buffer_string(&cell));
    buffer_free(&cell);
}

void gc_print_csv_row(const gc_event *event) {
    printf("%u", event->run);
    print_figure(event->id, 0);
    print_figure(event->at, 6);
    print_figure(event->start.uptime, 6);
    print_time(event->start.wall);
    printf(",%s", gc_type_name(event->type));
    print_name(event->kind);
    print_name(event->cause);
    printf(",%s", event->is_full ? "true" : "false");
    print_figure(event->ns / 1e6, 4);
    print_figure(event->before, 0);
    print_figure(event->after, 0);
    print_figure(event->committed, 0);
    putchar('\n');
}
