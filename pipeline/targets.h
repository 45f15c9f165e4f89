/* Chooses a module's target and features, and applies rule files to them. */
#ifndef PIPELINE_TARGETS_H
#define PIPELINE_TARGETS_H

#include "mir/text/foreign.h"
#include "targets/description/description.h"

#include <gisel/module.h>

#define BUILT_IN_TARGETS "bpfel, bpfeb, lanai and riscv64" /* For diagnostics. */

/* Gives the module its target, features and data layout, and the rules of the file that the options name.
 * `data_layout` is the one that a MIR file states, or empty. Only a foreign target uses it. */
bool choose_target(Module *module, const gisel_module_options *options, Text triple, Text data_layout);
/* Gives the module a target that has no triple but its name, and that target's data layout. */
void adopt_target(Module *module, const Target *target);
/* Enumerates the built-in targets, some of them more than once. Returns NULL past the last. */
const Target *built_in_target(size_t index);

/* Replaces what an earlier rule file, or the API, has added to the module's target and rules. */
bool apply_rule_file(Module *module, const RuleFile *file);
/* Returns a description that extends the module's target; NULL after an error. The module may use it for
 * several additions, which are then tried in the order in which they were made. */
Description *begin_additions(Module *module);
/* Makes the description the target of the module and of its functions. */
bool adopt_description(Module *module, Description *description);

/* Returns the built-in target of the triple, or NULL. */
const Target *find_built_in(Text triple);

/* One of LLVM's architectures that gisel has no selector for. */
typedef struct Architecture {
    const char *pattern, *name;
    const char *rules; /* The name of its file in `machine_files`, or NULL. */
    const ForeignCalls *calls;
    const char *data_layout;
    const char *attributes; /* How its features differ from that file's defaults, as in -mattr; or NULL. */
} Architecture;

/* The rule files that are built in as text, ended by an entry without a name. */
extern const DescriptionFile machine_files[];

/* Returns NULL if the triple is unknown. */
const Architecture *find_architecture(const char *triple);
/* Creates a foreign target. With a `data_layout`, any name will do as its triple. NULL after an error. */
const Target *foreign_target_for(Module *module, const char *triple, const char *data_layout);
/* Like rule_file_open, but `extends` may also name a machine whose rules are built in as text. */
const RuleFile *open_rules(Arena *arena, const Source *source);
/* Opens the built-in rule file of a foreign triple. Returns NULL if it has none. */
const RuleFile *open_machine_rules(Arena *arena, const char *triple);
/* Returns the tables of a target that was made with <gisel/target.h>; NULL after an error. */
const Target *use_api_target(Context *context, gisel_target *target);

#endif
