/* Traces as Java's own serialization writes and reads them. */
#include "tests/support/jdks.h"
#include "tests/support/strict_client.h"

SCRATCH_SUITE(gcspy_trace);

Test(gcspy_trace, what_java_writes_is_replayed_and_what_is_recorded_java_reads) {
    succeeds(shell("%s TraceFile write java.trace", java_command(newest_jdk())));
    program *server = program_start(CLI " gcspy serve java.trace --port 0 --pace 0");
    const char *address = strrchr(program_read_line(server), ' ') + 1;
    spy *client = spy_connect(address, false);
    expect_number(spy_next(client), SPY_EVENT);
    const spy_space *space = spy_space_named(client, "Heap");
    cr_expect(space->tiles == 700 && client->counts[0] == 5 && client->elapsed_ms == 30 &&
              client->compensation_ms == 4);
    for (int i = 0; i < 3; i++)
        cr_expect(space->streams[i].type == i && space->streams[i].values[699] == 99 + i);
    cr_expect(space->streams[0].summary_count == 0 && space->streams[2].summary[0] == 7 &&
              space->controls[1] == 4);
    cr_expect_str_eq(space->info, "info\n");
    expect_number(spy_next(client), SPY_SHUTDOWN);
    spy_hang_up(client);

    succeeds(heaplapse("gcspy record %s -o ours.trace", address));
    cr_expect_str_eq(succeeds(shell("%s TraceFile read ours.trace", java_command(newest_jdk()))),
                     "int[1] info\n byte[700] int[0] short[700] int[0] int[700] int[1] byte[700] event ");
}
