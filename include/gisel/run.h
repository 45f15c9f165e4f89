/* Runs a module as a program. <gisel/simulator.h> runs objects too, and keeps a program between calls. */
#ifndef GISEL_RUN_H
#define GISEL_RUN_H

#include <gisel/module.h>

typedef enum gisel_stream { GISEL_STDOUT = 1, GISEL_STDERR = 2 } gisel_stream;

typedef struct gisel_run_options {
    size_t size;
    const char *entry; /* The function to call; the default is main. */
    /* A string for each parameter: an integer of any width, in decimal or after 0x, or a number with a point.
     * For a floating-point parameter of the IR, only an integer after 0x stands for the bits. A vector has
     * commas between its lanes. If main takes argc and argv, these strings are argv[1] and on. */
    const char *const *arguments;
    size_t argument_count;
    uint64_t step_limit; /* The most instructions to execute; the default is no limit. */
    uint64_t seed;       /* Chooses the arbitrary values of undefined bits. */
    void *user;          /* Passed to the functions below, which may be NULL. */
    void (*output)(void *user, gisel_stream stream, const char *bytes, size_t count);
    /* Receives each instruction after it has run, with the values of its results, and without a newline. */
    void (*trace)(void *user, const char *line);
    /* Supplies up to `count` bytes of standard input, and returns how many; 0 is the end. If NULL, it is
     * empty. */
    size_t (*input)(void *user, char *bytes, size_t count);
} gisel_run_options;

/* The caller sets `size`. */
typedef struct gisel_run_result {
    size_t size;
    bool has_exited; /* The program called exit, and `value` is the status. */
    int64_t value;   /* The low 64 bits of the first result, sign-extended; 0 if there is none. */
    uint64_t steps;
    const char *text; /* All results, with their types. The module owns the text. */
} gisel_run_result;

/* IR, which is translated first, and generic MIR are interpreted, after legalization if the module's options
 * name a rule file. Selected MIR is compiled to the end and simulated. A fault of the program, such as a trap
 * or an access out of bounds, is an error that names the instruction. `options` and `result` may be NULL. */
GISEL_API bool gisel_module_run(gisel_module *module, const gisel_run_options *options,
                                gisel_run_result *result);

#endif
