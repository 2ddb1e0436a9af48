#include "parser/foreign.h"

#include "base/containers/array.h"

#include <ctype.h>
#include <string.h>

static const struct {
    const char *start;
    const char *hint;
} kinds[] = {
    {"JAVA PROFILE", " but an HPROF heap dump, which 'heaplapse import' converts"},
    {"\x1f\x8b", " but a gzip file; unpack it with gunzip"},
    {"\x28\xb5\x2f\xfd", " but a plain zstd file; if it holds a recording, unpack it once with unzstd"},
    {"\xfd\x37zXZ", " but an xz file; unpack it with unxz"},
    {"PK\x03\x04", " but a zip or jar file; unpack it with unzip"},
    {"FLR", " but a JDK Flight Recorder file"},
    {"\x7f\x45LF", " but a program or a core dump"},
    {"\xca\xfe\xba\xbe", " but a Java class file"},
    {"\xff\xfe", " but UTF-16 text; if PowerShell's > wrote it, copy it again as binary"},
};

const char *foreign_file_hint(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t length = strlen(kinds[i].start);
        if (size >= length && memcmp(bytes, kinds[i].start, length) == 0) return kinds[i].hint;
    }
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] >= 0x7f || (bytes[i] < ' ' && !isspace(bytes[i]))) return "";
    }
    return " but a text file";
}
