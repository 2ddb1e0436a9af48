/* The native method of heaplapse.Parser. */
#include "base/text/error.h"
#include "java/native/events.h"

#include "parser/stream.h"

#include <heaplapse/parser.h>

#include <jni.h>
#include <string.h>

typedef struct java_side {
    JNIEnv *jni;
    jobject dispatcher;
    jmethodID deliver;
} java_side;

static bool deliver(const event_batch *batch) {
    const java_side *java = batch->context;
    JNIEnv *jni = java->jni;
    if ((*jni)->PushLocalFrame(jni, 2) != 0) return false;
    jobject words = (*jni)->NewDirectByteBuffer(jni, batch->words.bytes, (jlong)batch->words.size);
    jobject bytes =
        words ? (*jni)->NewDirectByteBuffer(jni, batch->bytes.bytes, (jlong)batch->bytes.size) : NULL;
    bool goes_on = bytes && (*jni)->CallBooleanMethod(jni, java->dispatcher, java->deliver, words, bytes);
    bool has_thrown = (*jni)->ExceptionCheck(jni);
    (*jni)->PopLocalFrame(jni, NULL);
    return goes_on && !has_thrown;
}

/* An empty batch lets Java see whether its thread was interrupted. */
static bool goes_on_waiting(void *context) {
    event_batch *batch = context;
    return batch_flush(batch) && buffer_reserve(&batch->words, 1) && deliver(batch);
}

static hl_error read_file(java_side *java, const char *path, uint32_t first, uint32_t last, bool follows,
                          uint64_t wanted) {
    event_batch batch = {.context = java, .deliver = deliver};
    hl_listener listener = batch_listener(&batch, wanted);
    hl_parser *parser = hl_parser_create();
    if (parser) parser->while_waiting = (wait_check){goes_on_waiting, &batch};
    hl_error error = {.status = HL_STOPPED};
    if (parser && hl_parser_add_listener(parser, &listener) == HL_OK &&
        hl_parser_select(parser, first, last) == HL_OK &&
        hl_parser_read_file(parser, path, follows ? HL_READ_FOLLOW : 0) != HL_STOPPED && batch_flush(&batch))
        error = *hl_parser_error(parser);
    hl_parser_free(parser);
    buffer_free(&batch.words);
    buffer_free(&batch.bytes);
    /* Java knows it if a listener stopped or threw, or its thread was interrupted. */
    return error.status == HL_STOPPED ? (hl_error){HL_NO_MEMORY, 0, "out of memory"} : error;
}

JNIEXPORT jint JNICALL Java_heaplapse_Parser_read(JNIEnv *jni, jclass type, jbyteArray path, jint first,
                                                  jint last, jboolean follows, jlong wanted,
                                                  jobject dispatcher, jbyteArray message);

JNIEXPORT jint JNICALL Java_heaplapse_Parser_read(JNIEnv *jni, jclass type, jbyteArray path, jint first,
                                                  jint last, jboolean follows, jlong wanted,
                                                  jobject dispatcher, jbyteArray message) {
    (void)type;
    java_side java = {jni, dispatcher,
                      (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, dispatcher), "deliver",
                                          "(Ljava/nio/ByteBuffer;Ljava/nio/ByteBuffer;)Z")};
    jbyte *name = java.deliver ? (*jni)->GetByteArrayElements(jni, path, NULL) : NULL;
    if (!name) return HL_NO_MEMORY;
    hl_error error =
        read_file(&java, (const char *)name, (uint32_t)first, (uint32_t)last, follows, (uint64_t)wanted);
    (*jni)->ReleaseByteArrayElements(jni, path, name, JNI_ABORT);
    if (!(*jni)->ExceptionCheck(jni))
        (*jni)->SetByteArrayRegion(jni, message, 0, (jsize)strlen(error.message),
                                   (const jbyte *)error.message);
    return (jint)error.status;
}
