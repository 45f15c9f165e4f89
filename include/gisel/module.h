/* Modules: reading LLVM IR or MIR, and writing the result. */
#ifndef GISEL_MODULE_H
#define GISEL_MODULE_H

#include <gisel/base.h>

typedef struct gisel_module gisel_module;
typedef struct gisel_target gisel_target;

typedef enum gisel_optimization {
    GISEL_OPTIMIZATION_DEFAULT,
    GISEL_O0,
    GISEL_O1,
    GISEL_O2,
    GISEL_O3
} gisel_optimization;

/* By default a text is MIR if its name ends in .mir or it starts like a YAML file. */
typedef enum gisel_language { GISEL_LANGUAGE_DEFAULT, GISEL_LANGUAGE_IR, GISEL_LANGUAGE_MIR } gisel_language;

typedef struct gisel_module_options {
    size_t size;
    const char *triple;     /* "bpfel", "bpfeb", "lanai". By default, the one that the input names. */
    const char *cpu;        /* On BPF "v1" to "v4"; by default "v3". */
    const char *attributes; /* Such as "+alu32". */
    gisel_optimization optimization; /* By default GISEL_O2. */
    gisel_language language;
    unsigned stack_size;   /* The most bytes in a BPF frame; by default 512. */
    bool small_code_model; /* On Lanai, all addresses fit 21 bits. */
    const char *rules;     /* The path of a rule file, to use in place of the target's rules. */
    gisel_target *target;  /* A target of your own, in place of `triple`; see <gisel/target.h>. */
    /* Lets gisel open the source files that the debug information names, and copy their lines into BTF. IR
     * can name any path, so set this only for input that you trust. */
    bool read_source_files;
    /* Asks for position-independent code. BPF programs always are, and other targets refuse. */
    bool position_independent;
    bool function_sections, data_sections; /* Gives each function or variable a section of its own. */
    bool omit_unreachable_traps;           /* On BPF, `unreachable` makes no call of __bpf_trap. */
} gisel_module_options;

/* The caller destroys the module. The text is copied, and `name` is for messages. The path "-" is standard
 * input. Functions are read when they are first needed, so a fault in one may show only then. */
GISEL_API gisel_module *gisel_module_read(gisel_context *context, const char *name, const char *text,
                                          size_t length, const gisel_module_options *options);
GISEL_API gisel_module *gisel_module_read_file(gisel_context *context, const char *path,
                                               const gisel_module_options *options);
/* Like gisel_module_read_file, but maps a large file where it can, which takes far less memory than a copy.
 * Nothing may write to the file until the module is destroyed; to delete it, or to rename another over it, is
 * safe. A write makes the output fail, but may first crash the process, as with SIGBUS if the file shrinks.
 */
GISEL_API gisel_module *gisel_module_map_file(gisel_context *context, const char *path,
                                              const gisel_module_options *options);
GISEL_API void gisel_module_destroy(gisel_module *module);

/* The last three formats need functions that have been through all the standard passes. */
typedef enum gisel_format {
    GISEL_FORMAT_MIR,
    GISEL_FORMAT_SIMPLE_MIR, /* Without what a reader can infer. */
    GISEL_FORMAT_ASSEMBLY,
    GISEL_FORMAT_ELF,    /* A relocatable object. */
    GISEL_FORMAT_NOTHING /* Encodes and checks everything, and writes nothing. */
} gisel_format;

typedef struct gisel_output {
    size_t size;
    gisel_format format;
    /* Receives the output in pieces. Returning false fails the call. */
    bool (*write)(void *user, const void *bytes, size_t count);
    void *user;
} gisel_output;

/* Writes the functions as they are, without running any pass. */
GISEL_API bool gisel_module_write(gisel_module *module, const gisel_output *output);

#endif
