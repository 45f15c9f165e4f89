/* Writes a module, one function at a time. */
#ifndef PIPELINE_OUTPUT_H
#define PIPELINE_OUTPUT_H

#include "mir/function.h"

#include <gisel/module.h>

typedef struct Writer {
    Module *module;
    gisel_output output;
    Buffer buffer;
    struct Object *object; /* NULL for MIR. */
} Writer;

/* The Writer must not move in memory until writer_finish, which must be called even after an error. */
void writer_begin(Writer *writer, Module *module, const gisel_output *output);
void writer_add(Writer *writer, Function *function);
bool writer_finish(Writer *writer);
/* writer_finish is writer_complete and then writer_release. Between the two, `object` can be inspected. */
bool writer_complete(Writer *writer);
void writer_release(Writer *writer);
/* The `write` callback of a gisel_output whose `user` is a Buffer. */
bool append_to_buffer(void *buffer, const void *bytes, size_t count);

#endif
