/* Emits a module's finished MIR and its data into an object, as LLVM's AsmPrinter does:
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

/* Creates the object. Assembly text goes to `listing`, unless that is NULL. Returns NULL after an error. */
Object *emit_begin(Module *module, Buffer *listing);
/* The function may be destroyed afterwards. */
bool emit_function(Object *object, const Function *function);
/* Adds the module's variables and aliases, and resolves the object. */
bool emit_finish(Object *object);

/* Assembles an INLINEASM or INLINEASM_BR, whose registers must be physical, and returns its size in bytes. */
uint64_t inline_assembly_size(const Function *function, const Instruction *instruction);

/* Returns the bytes of code that an instruction makes, with all that a pseudo-instruction expands to. */
static inline uint64_t instruction_size(const Function *function, const Instruction *instruction)
{
    if (instruction->opcode >= FIRST_TARGET_OPCODE)
        return encoding_of(function->target->mc, instruction->opcode)->size;
    bool is_assembly = instruction->opcode == INLINEASM || instruction->opcode == INLINEASM_BR;
    return is_assembly ? inline_assembly_size(function, instruction) : 0;
}

/* Gives the value of an operand of the current function: a number, or the address of a symbol, a block, a
 * jump table or a pooled constant. Returns false for any other operand. */
bool emit_operand_value(Object *object, const Operand *operand, MCValue *value);
/* Returns the object's symbol for `symbol`, with the binding and visibility that its linkage asks for. */
ObjectSymbol *emit_binding(Object *object, const Symbol *symbol);
/* Assembles and lists an INLINEASM or INLINEASM_BR. */
void emit_inline_assembly(Object *object, const Instruction *instruction);
void emit_module_assembly(Object *object);

/* Encodes and lists an instruction. Returns false, without an error, if an operand does not fit.
 * TargetMC.lower expands pseudo-instructions with it. */
bool emit_instruction(Object *object, const MCInstruction *instruction);
/* Encodes the instructions of an AssemblyForm.expansion, and lists them if `is_listed`. */
void expand_pseudo(Object *object, const MCInstruction *pseudo, bool is_listed);

#endif
