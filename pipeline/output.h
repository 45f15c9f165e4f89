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

/* The writer must stay where it is until writer_finish, which is needed after an error too. */
void writer_begin(Writer *writer, Module *module, const gisel_output *output);
void writer_add(Writer *writer, Function *function);
bool writer_finish(Writer *writer);
/* The two halves of writer_finish. Between them the object is complete. */
bool writer_complete(Writer *writer);
void writer_release(Writer *writer);

#endif
