/* Pipelines: lists of passes to run on a module. The standard passes include, in order, "irtranslator",
 * "legalizer", "regbankselect", "instruction-select" and "regalloc"; docs/architecture.md has them all. */
#ifndef GISEL_PIPELINE_H
#define GISEL_PIPELINE_H

#include <gisel/mir.h>

typedef struct gisel_pipeline gisel_pipeline;

typedef enum gisel_moment { GISEL_BEFORE_PASS, GISEL_AFTER_PASS, GISEL_AFTER_PIPELINE } gisel_moment;

/* What happens when translation, legalization or selection fails on a function. Unless the run aborts, the
 * function is put back as it was before that pass and marked `failedISel`. Later passes skip it, and it can
 * only be written as MIR. Handles to its blocks and instructions become stale. */
typedef enum gisel_fallback {
    GISEL_FALLBACK_ABORT,
    GISEL_FALLBACK_WARN,
    GISEL_FALLBACK_SILENT
} gisel_fallback;

/* RegBankSelect takes each instruction's first mapping, or its cheapest. By default it is greedy when
 * optimizing. */
typedef enum gisel_bank_mode { GISEL_BANKS_DEFAULT, GISEL_BANKS_FAST, GISEL_BANKS_GREEDY } gisel_bank_mode;

typedef struct gisel_pipeline_options {
    size_t size;
    /* The range of standard passes that a new pipeline contains: by default all, and with `is_empty` none. */
    const char *start_before, *start_after, *stop_before, *stop_after;
    bool is_empty;
    bool verify;              /* Run the verifier after each pass. */
    bool skip_legality_check; /* Let the passes after the legalizer take MIR that the rules call illegal. */
    bool measure_time;
    /* Called around each pass on each function, and must change nothing. For GISEL_AFTER_PIPELINE, `pass` is
     * NULL. The calls for a subpass come between the calls for its parent. */
    void (*observe)(void *user, gisel_function *function, gisel_moment moment, const char *pass);
    void *user; /* Passed to `observe`. */
    /* Interpret each function before and after each pass, and fail if its behaviour changes. */
    bool verify_semantics;
    uint64_t seed; /* Chooses the inputs for `verify_semantics`. */
    /* With `bisects`, only the first `bisect_limit` optional passes and rewrites run, and a note names each.
     */
    uint64_t bisect_limit;
    bool bisects;
    bool debugify; /* Add a DBG_VALUE for each register before each pass on generic MIR, and strip them after
                      it. */
    gisel_fallback fallback;
    gisel_bank_mode bank_mode;
} gisel_pipeline_options;

/* The caller destroys the pipeline. It can run on any number of modules of its context. */
GISEL_API gisel_pipeline *gisel_pipeline_create(gisel_context *context,
                                                const gisel_pipeline_options *options);
GISEL_API void gisel_pipeline_destroy(gisel_pipeline *pipeline);
/* Appends a standard or registered pass. */
GISEL_API bool gisel_pipeline_add(gisel_pipeline *pipeline, const char *pass);

/* Inserts a registered pass before a standard one. It does nothing if the pipeline lacks that standard pass.
 */
GISEL_API bool gisel_pipeline_insert(gisel_pipeline *pipeline, const char *pass, const char *before);

/* A user's pass. It returns false to fail, after calling gisel_instruction_fail if it can say where. */
typedef bool gisel_pass_function(void *user, gisel_function *function);
/* Gives a pass a name, which is copied, for gisel_pipeline_add. */
GISEL_API bool gisel_pipeline_register(gisel_pipeline *pipeline, const char *name, gisel_pass_function *run,
                                       void *user);

/* A plug-in exports a function of this type under the name gisel_plugin. `gisel -load-pass-plugin=FILE` calls
 * it, to let it register and insert passes. */
typedef bool gisel_plugin_function(gisel_pipeline *pipeline);

/* Runs the passes on each function. After a failure the module can only be destroyed. */
GISEL_API bool gisel_pipeline_run(gisel_pipeline *pipeline, gisel_module *module);
/* As gisel_pipeline_run and gisel_module_write, but with only one function in memory at a time, except
 * for RISC-V MIR, which is read whole. Afterwards the module can only be destroyed. */
GISEL_API bool gisel_pipeline_stream(gisel_pipeline *pipeline, gisel_module *module,
                                     const gisel_output *output);

/* Returns the name of phase `index`, which the pipeline owns, or NULL past the last. With `measure_time`, it
 * also gives the seconds spent there so far. The phases are reading, each pass, verifying and writing. */
GISEL_API const char *gisel_pipeline_time(const gisel_pipeline *pipeline, size_t index, double *seconds);

#endif
