/* From a module's finished MIR and its data to an object:
 *
 *     Object *object = emit_begin(module, NULL);
 *     emit_function(object, function);    for each function
 *     if (emit_finish(object))
 *         object_write_elf(object, &file);
 *     object_destroy(object);
 *
 * Finished MIR has physical registers, no frame indices, and its delay slots filled. */
#ifndef CODEGEN_MC_EMIT_H
#define CODEGEN_MC_EMIT_H

#include "codegen/mc/object.h"

/* Also writes assembly text to `listing`, unless that is NULL. Returns NULL after an error. */
Object *emit_begin(Module *module, Buffer *listing);
/* The function may be destroyed afterwards. */
bool emit_function(Object *object, const Function *function);
/* Adds the module's variables and aliases, and resolves the object. */
bool emit_finish(Object *object);

/* ---- Shared by the files of this folder and by targets ---- */

/* What an operand of the function being emitted stands for: a number, or the address of a symbol, a block, a
 * jump table or a constant. False for any other. */
bool emit_operand_value(Object *object, const Operand *operand, MCValue *value);
/* Gives the object's symbol the linkage and visibility of the module's. */
ObjectSymbol *emit_binding(Object *object, const Symbol *symbol);
/* Assembles and lists an INLINEASM or INLINEASM_BR. */
void emit_inline_assembly(Object *object, const Instruction *instruction);
void emit_module_assembly(Object *object);

/* For Machine.lower: encodes and lists an instruction whose operands fit. */
void emit_instruction(Object *object, const MCInstruction *instruction);

#endif
