/* Tests whether one version of a function refines another, by running both on the same inputs. As in Alive,
 * the source is the function before a transformation, and the target is the function after it. */
#ifndef EXEC_VALIDATION_REFINEMENT_H
#define EXEC_VALIDATION_REFINEMENT_H

#include "exec/validation/observe.h"

enum {
    STEPS_PER_SOURCE_RUN = 10000
}; /* A source run that takes longer is dropped; its loop may be endless. */

typedef struct SourceRun {
    Stimulus stimulus;
    Observation observation;
    Observation for_machine_code; /* See prepare_for_machine_code. Its ending is STILL_RUNNING if unusable. */
} SourceRun;

/* The well-defined runs of the source, which are kept while passes change the function. */
typedef struct SourceRuns {
    Arena arena;
    Image *image;
    ARRAY(SourceRun) runs;
    Text drop_reason; /* Why a run was dropped, for the message if none is left. */
} SourceRuns;

typedef enum Verdict { VERDICT_AGREES, VERDICT_DIFFERS, VERDICT_UNKNOWN } Verdict;

/* Whether `source` allows the behaviour of `target`, which may have anything in the bits that the source left
 * undefined. If not, describes the first difference. */
bool refines(const Observation *target, const Observation *source, Buffer *difference);
/* Runs the function on up to `count` stimuli, fewer if the runs are long. The caller clears the arena. */
SourceRuns record_source_runs(Image *image, Function *function, uint64_t seed, unsigned count);
/* Records the runs again on `function`, which becomes the new source. `for_machine_code` stays as it is. */
void repeat_source_runs(SourceRuns *source, Function *function);
/* Checks MIR against the runs. Unless it agrees, `message` gets the inputs and the difference, or the
 * reason why the function could not be run. */
Verdict check_refinement(const SourceRuns *source, Function *function, Buffer *message);

/* Derives `for_machine_code` for each run. `function` must still be the source. */
void prepare_for_machine_code(SourceRuns *source, Function *function);
/* As check_refinement, for a function that has been through all passes: writes it as an ELF object, links and
 * simulates it. That modifies the function, so pass a copy. A failure to write or link fails the context. */
Verdict check_machine_code(const SourceRuns *source, Function *function, Buffer *message);

/* The loop behind both checks. `run_target` repeats one run on `code`; an ending of CANNOT_RUN gives up. */
typedef Observation RunTarget(void *code, Arena *arena, Image *image, const SourceRun *run,
                              uint64_t step_limit);
Verdict check_each_run(const SourceRuns *source, RunTarget *run_target, void *code, bool is_machine_code,
                       Buffer *message);

#endif
