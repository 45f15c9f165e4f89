/* Chooses the section, and the section group, of each function and variable. The names are llc's. */
#ifndef CODEGEN_MC_PLACEMENT_H
#define CODEGEN_MC_PLACEMENT_H

#include "codegen/mc/object.h"

/* Whether the symbol is a variable that takes room in the object. Those named llvm.something, such as
 * llvm.used, only carry information for the compiler. */
static inline bool is_ordinary_variable(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE && symbol->is_defined &&
           !text_starts_with(symbol->name, "llvm.") && !text_is(symbol->section, "llvm.metadata");
}

Section *section_for_function(Object *object, const Symbol *function);
/* Creates the sections of the functions in llvm.used, before other code can name one without its flag. */
void make_retained_code_sections(Object *object);
Section *section_for_jump_tables(Object *object, const Symbol *function);
/* Returns the mergeable section for constants of this size; plain .rodata if there is none. */
Section *section_for_constant(Object *object, uint64_t size, uint64_t alignment);
Section *section_for_variable(Object *object, const Symbol *variable);
/* Creates the explicit sections of the variables, with the type and flags that all their users need. */
void make_named_sections(Object *object, const Symbol *const *variables, uint32_t count);
/* `stem` is .init_array or .fini_array. `key` is the global that the constructor initializes, or NULL. */
Section *section_for_constructor(Object *object, const char *stem, uint32_t priority, const Symbol *key);

#endif
