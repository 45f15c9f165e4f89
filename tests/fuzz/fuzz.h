/* What the harnesses share. Each gives one input to the public API, which may accept or refuse it. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <gisel/gisel.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Ends the process, which makes the fuzzer keep the input. `detail` may be NULL. */
_Noreturn void found(const char *fault, const char *detail);

/* A context on a small budget of memory, so that an input which asks for much work ends soon, and tries the
 * paths for a lack of memory. There is one at a time. */
gisel_context *open_context(void);
void close_context(gisel_context *context);
bool is_out_of_memory(void);

/* Returns `has_succeeded`, which must agree with whether the context has an error. */
bool checked(const gisel_context *context, bool has_succeeded);

/* Always ends in a NUL, once it has data. The owner frees `data`. */
typedef struct Bytes {
    char *data;
    size_t length, capacity;
} Bytes;

void append(Bytes *bytes, const void *data, size_t length);
void append_string(Bytes *bytes, const char *string);
/* An output that appends to `bytes`, or with NULL drops what it gets. */
gisel_output output_to(Bytes *bytes, gisel_format format);

/* The options for Lanai, BPF or RISC-V. The length of the input picks the variant, so that an input stays a
 * plain file, which the tools can read too. */
gisel_module_options lanai_options(size_t length);
gisel_module_options bpf_options(size_t length);
gisel_module_options riscv_options(size_t length);

/* Runs the passes that `stages` names. It is a fault if one leaves MIR that the verifier refuses. */
bool run_passes(gisel_context *context, gisel_module *module, gisel_pipeline_options stages,
                gisel_output output);
/* Takes LLVM IR through all passes, with the verifier after each. */
bool compile_ir(const char *text, size_t length, gisel_module_options options, gisel_format format);

#endif
