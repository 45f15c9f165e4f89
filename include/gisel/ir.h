/* The IR builder: creates LLVM IR in memory, and turns it into a module. Instructions have LLVM's names and
 * semantics.
 *
 * The builder owns its types, values, blocks and the text returned here, and copies what it is given. Misuse,
 * such as operands of different types, fails the context with a message. From then on the builder ignores its
 * calls and returns NULL, so a front end need only check the result of gisel_ir_to_module. */
#ifndef GISEL_IR_H
#define GISEL_IR_H

#include <gisel/module.h>
#include <gisel/opcode.h>

typedef struct gisel_ir gisel_ir;
typedef struct gisel_ir_type gisel_ir_type;
typedef struct gisel_ir_value gisel_ir_value;
typedef struct gisel_ir_block gisel_ir_block;

/* The caller destroys the builder. `name` is for messages, and `options` must give a triple or a target. */
GISEL_API gisel_ir *gisel_ir_create(gisel_context *context, const char *name,
                                    const gisel_module_options *options);
GISEL_API void gisel_ir_destroy(gisel_ir *ir);
/* Both first check the rules for whole functions: terminators, phis and dominance. The text lasts until
 * either is called again. The caller destroys the module, which does not depend on the builder. */
GISEL_API const char *gisel_ir_text(gisel_ir *ir);
GISEL_API gisel_module *gisel_ir_to_module(gisel_ir *ir);

/* ---- Types. Equal types are the same pointer. ---- */

GISEL_API gisel_ir_type *gisel_ir_void_type(gisel_ir *ir);
GISEL_API gisel_ir_type *gisel_ir_int_type(gisel_ir *ir, unsigned bits);
/* An IEEE 754 type of 16, 32, 64 or 128 bits. */
GISEL_API gisel_ir_type *gisel_ir_float_type(gisel_ir *ir, unsigned bits);
/* Ordinary pointers have the address space 0. */
GISEL_API gisel_ir_type *gisel_ir_pointer_type(gisel_ir *ir, unsigned address_space);
GISEL_API gisel_ir_type *gisel_ir_vector_type(gisel_ir *ir, gisel_ir_type *element, uint64_t count);
GISEL_API gisel_ir_type *gisel_ir_array_type(gisel_ir *ir, gisel_ir_type *element, uint64_t count);
GISEL_API gisel_ir_type *gisel_ir_struct_type(gisel_ir *ir, gisel_ir_type *const *fields, size_t count,
                                              bool is_packed);
GISEL_API gisel_ir_type *gisel_ir_function_type(gisel_ir *ir, gisel_ir_type *result,
                                                gisel_ir_type *const *parameters, size_t count,
                                                bool is_variadic);
/* A function or a global is its address, so it has a pointer type. */
GISEL_API gisel_ir_type *gisel_ir_type_of(gisel_ir *ir, gisel_ir_value *value);
/* These return bytes on the builder's target, or 0 after a failure. */
GISEL_API uint64_t gisel_ir_size_of(gisel_ir *ir, gisel_ir_type *type);
GISEL_API uint64_t gisel_ir_alignment_of(gisel_ir *ir, gisel_ir_type *type);
GISEL_API uint64_t gisel_ir_offset_of(gisel_ir *ir, gisel_ir_type *aggregate, uint64_t index);

/* ---- Constants. A number of vector type is repeated in each lane. ---- */

/* The value must fit the type, as a signed or an unsigned number. It is sign-extended to a wider type. */
GISEL_API gisel_ir_value *gisel_ir_int(gisel_ir *ir, gisel_ir_type *type, int64_t value);
/* The lowest word comes first. */
GISEL_API gisel_ir_value *gisel_ir_wide_int(gisel_ir *ir, gisel_ir_type *type, const uint64_t *words,
                                            size_t count);
/* The value is rounded to the nearest number of the type. */
GISEL_API gisel_ir_value *gisel_ir_float(gisel_ir *ir, gisel_ir_type *type, double value);
GISEL_API gisel_ir_value *gisel_ir_zero(gisel_ir *ir, gisel_ir_type *type);
GISEL_API gisel_ir_value *gisel_ir_poison(gisel_ir *ir, gisel_ir_type *type);
/* A struct, array or vector. */
GISEL_API gisel_ir_value *gisel_ir_aggregate(gisel_ir *ir, gisel_ir_type *type,
                                             gisel_ir_value *const *members, size_t count);
/* An array of i8. */
GISEL_API gisel_ir_value *gisel_ir_bytes(gisel_ir *ir, const void *bytes, size_t count);
/* The address of a new private global that holds the string and its NUL. */
GISEL_API gisel_ir_value *gisel_ir_string(gisel_ir *ir, const char *string);
GISEL_API gisel_ir_value *gisel_ir_blockaddress(gisel_ir *ir, gisel_ir_block *block);
/* Creates a callee that is inline assembly, with a function type. It is assumed to have side effects. */
GISEL_API gisel_ir_value *gisel_ir_asm(gisel_ir *ir, gisel_ir_type *type, const char *text,
                                       const char *constraints);

/* ---- Globals and functions. A NULL name makes them private. ---- */

/* A global without an initializer is a declaration. */
GISEL_API gisel_ir_value *gisel_ir_global(gisel_ir *ir, const char *name, gisel_ir_type *type);
GISEL_API void gisel_ir_set_initializer(gisel_ir *ir, gisel_ir_value *global, gisel_ir_value *constant);
/* A function without blocks is a declaration. */
GISEL_API gisel_ir_value *gisel_ir_function(gisel_ir *ir, const char *name, gisel_ir_type *type);
GISEL_API gisel_ir_value *gisel_ir_parameter(gisel_ir *ir, gisel_ir_value *function, size_t index);
/* Returns the global or function of this name. If there is none, it returns NULL without failing. */
GISEL_API gisel_ir_value *gisel_ir_named(gisel_ir *ir, const char *name);

/* ---- Blocks and positions ---- */

/* `name` only makes the text easier to read, and may be NULL. */
GISEL_API gisel_ir_block *gisel_ir_block_create(gisel_ir *ir, gisel_ir_value *function, const char *name);
/* New instructions go to the end of this block. Blocks are laid out in the order in which they are first
 * entered, so the first block that is entered is the function's entry. */
GISEL_API void gisel_ir_enter(gisel_ir *ir, gisel_ir_block *block);
/* Returns NULL once the block has its terminator, and before any block is entered. */
GISEL_API gisel_ir_block *gisel_ir_current_block(gisel_ir *ir);
/* Sets the source position of the instructions and functions that follow, for diagnostics and line tables.
 * Lines and columns count from 1; a NULL file or line 0 means no position. */
GISEL_API void gisel_ir_set_location(gisel_ir *ir, const char *file, unsigned line, unsigned column);

/* ---- Instructions that compute. Arithmetic, casts, comparisons and selects of constant integers, floats and
 * doubles return a constant and need no block, unless the result is undefined, poison or a NaN. ---- */

/* The numbers are LLVM's. */
// clang-format off
typedef enum gisel_ir_condition {
    GISEL_FCMP_FALSE, GISEL_FCMP_OEQ, GISEL_FCMP_OGT, GISEL_FCMP_OGE, GISEL_FCMP_OLT, GISEL_FCMP_OLE,
    GISEL_FCMP_ONE, GISEL_FCMP_ORD, GISEL_FCMP_UNO, GISEL_FCMP_UEQ, GISEL_FCMP_UGT, GISEL_FCMP_UGE,
    GISEL_FCMP_ULT, GISEL_FCMP_ULE, GISEL_FCMP_UNE, GISEL_FCMP_TRUE,
    GISEL_ICMP_EQ = 32, GISEL_ICMP_NE, GISEL_ICMP_UGT, GISEL_ICMP_UGE, GISEL_ICMP_ULT, GISEL_ICMP_ULE,
    GISEL_ICMP_SGT, GISEL_ICMP_SGE, GISEL_ICMP_SLT, GISEL_ICMP_SLE
} gisel_ir_condition;
// clang-format on

/* `opcode` is the equivalent generic opcode: GISEL_G_ADD for add, GISEL_G_ZEXT for zext. */
GISEL_API gisel_ir_value *gisel_ir_binary(gisel_ir *ir, gisel_opcode opcode, gisel_ir_value *left,
                                          gisel_ir_value *right);
/* A cast to the value's own type returns the value. A cast of a constant between a pointer and an integer
 * returns a constant. */
GISEL_API gisel_ir_value *gisel_ir_cast(gisel_ir *ir, gisel_opcode opcode, gisel_ir_value *value,
                                        gisel_ir_type *type);
GISEL_API gisel_ir_value *gisel_ir_compare(gisel_ir *ir, gisel_ir_condition condition, gisel_ir_value *left,
                                           gisel_ir_value *right);
GISEL_API gisel_ir_value *gisel_ir_fneg(gisel_ir *ir, gisel_ir_value *value);
GISEL_API gisel_ir_value *gisel_ir_freeze(gisel_ir *ir, gisel_ir_value *value);
GISEL_API gisel_ir_value *gisel_ir_select(gisel_ir *ir, gisel_ir_value *condition, gisel_ir_value *if_true,
                                          gisel_ir_value *if_false);
GISEL_API gisel_ir_value *gisel_ir_extractelement(gisel_ir *ir, gisel_ir_value *vector,
                                                  gisel_ir_value *index);
GISEL_API gisel_ir_value *gisel_ir_insertelement(gisel_ir *ir, gisel_ir_value *vector,
                                                 gisel_ir_value *element, gisel_ir_value *index);
GISEL_API gisel_ir_value *gisel_ir_shufflevector(gisel_ir *ir, gisel_ir_value *first, gisel_ir_value *second,
                                                 gisel_ir_value *mask);
GISEL_API gisel_ir_value *gisel_ir_extractvalue(gisel_ir *ir, gisel_ir_value *aggregate, uint32_t index);
GISEL_API gisel_ir_value *gisel_ir_insertvalue(gisel_ir *ir, gisel_ir_value *aggregate,
                                               gisel_ir_value *member, uint32_t index);
/* The phi goes to the start of the current block, and needs one value for each predecessor. */
GISEL_API gisel_ir_value *gisel_ir_phi(gisel_ir *ir, gisel_ir_type *type);
GISEL_API void gisel_ir_add_incoming(gisel_ir *ir, gisel_ir_value *phi, gisel_ir_value *value,
                                     gisel_ir_block *from);

/* ---- Memory ---- */

typedef enum gisel_ir_ordering {
    GISEL_IR_UNORDERED = 1,
    GISEL_IR_MONOTONIC,
    GISEL_IR_ACQUIRE = 4,
    GISEL_IR_RELEASE,
    GISEL_IR_ACQ_REL,
    GISEL_IR_SEQ_CST
} gisel_ir_ordering;

/* With a NULL `count` this is a local variable, which always goes to the function's entry block. From
 * GISEL_O1 up, a local that is only loaded and stored lives in registers. */
GISEL_API gisel_ir_value *gisel_ir_alloca(gisel_ir *ir, gisel_ir_type *type, gisel_ir_value *count);
/* Returns a constant if all operands are constants. */
GISEL_API gisel_ir_value *gisel_ir_getelementptr(gisel_ir *ir, gisel_ir_type *type, gisel_ir_value *pointer,
                                                 gisel_ir_value *const *indices, size_t count);
GISEL_API gisel_ir_value *gisel_ir_load(gisel_ir *ir, gisel_ir_type *type, gisel_ir_value *pointer);
/* A large aggregate of zeros is stored as by gisel_ir_memset. */
GISEL_API gisel_ir_value *gisel_ir_store(gisel_ir *ir, gisel_ir_value *value, gisel_ir_value *pointer);
/* `size` is an integer, and `byte` an i8. Each pointer must have the `alignment`, in bytes. */
GISEL_API gisel_ir_value *gisel_ir_memcpy(gisel_ir *ir, gisel_ir_value *destination, gisel_ir_value *source,
                                          gisel_ir_value *size, uint64_t alignment);
GISEL_API gisel_ir_value *gisel_ir_memmove(gisel_ir *ir, gisel_ir_value *destination, gisel_ir_value *source,
                                           gisel_ir_value *size, uint64_t alignment);
GISEL_API gisel_ir_value *gisel_ir_memset(gisel_ir *ir, gisel_ir_value *destination, gisel_ir_value *byte,
                                          gisel_ir_value *size, uint64_t alignment);
/* These three are seq_cst until gisel_ir_set_ordering changes that. `opcode` is a GISEL_G_ATOMICRMW_*. */
GISEL_API gisel_ir_value *gisel_ir_atomicrmw(gisel_ir *ir, gisel_opcode opcode, gisel_ir_value *pointer,
                                             gisel_ir_value *value);
GISEL_API gisel_ir_value *gisel_ir_cmpxchg(gisel_ir *ir, gisel_ir_value *pointer, gisel_ir_value *expected,
                                           gisel_ir_value *replacement);
GISEL_API gisel_ir_value *gisel_ir_fence(gisel_ir *ir);
GISEL_API gisel_ir_value *gisel_ir_va_arg(gisel_ir *ir, gisel_ir_type *type, gisel_ir_value *list);

/* ---- Calls. A callee is a function or inline assembly. ---- */

GISEL_API gisel_ir_value *gisel_ir_call(gisel_ir *ir, gisel_ir_value *callee,
                                        gisel_ir_value *const *arguments, size_t count);
GISEL_API gisel_ir_value *gisel_ir_call_indirect(gisel_ir *ir, gisel_ir_type *function_type,
                                                 gisel_ir_value *pointer, gisel_ir_value *const *arguments,
                                                 size_t count);
/* `name`, such as "llvm.ctpop", has no suffixes for types. The translator checks the arguments. */
GISEL_API gisel_ir_value *gisel_ir_intrinsic(gisel_ir *ir, const char *name, gisel_ir_type *result,
                                             gisel_ir_value *const *arguments, size_t count);

/* ---- Terminators, and exceptions ---- */

/* `value` is NULL in a function without a result. */
GISEL_API void gisel_ir_ret(gisel_ir *ir, gisel_ir_value *value);
GISEL_API void gisel_ir_br(gisel_ir *ir, gisel_ir_block *target);
GISEL_API void gisel_ir_br_if(gisel_ir *ir, gisel_ir_value *condition, gisel_ir_block *if_true,
                              gisel_ir_block *if_false);
/* Cases can be added to the result at any time. */
GISEL_API gisel_ir_value *gisel_ir_switch(gisel_ir *ir, gisel_ir_value *value, gisel_ir_block *otherwise);
GISEL_API void gisel_ir_add_case(gisel_ir *ir, gisel_ir_value *switch_instruction, gisel_ir_value *constant,
                                 gisel_ir_block *target);
GISEL_API void gisel_ir_indirectbr(gisel_ir *ir, gisel_ir_value *address, gisel_ir_block *const *targets,
                                   size_t count);
GISEL_API void gisel_ir_unreachable(gisel_ir *ir);
/* The assembly falls through to the first target, and has a "!i" constraint for each further target. */
GISEL_API gisel_ir_value *gisel_ir_callbr(gisel_ir *ir, gisel_ir_value *assembly,
                                          gisel_ir_value *const *arguments, size_t count,
                                          gisel_ir_block *const *targets, size_t target_count);
GISEL_API gisel_ir_value *gisel_ir_invoke(gisel_ir *ir, gisel_ir_value *callee,
                                          gisel_ir_value *const *arguments, size_t count,
                                          gisel_ir_block *normal, gisel_ir_block *unwind);
/* The landing pad is a cleanup, because no target has the tables that catching by type needs. */
GISEL_API gisel_ir_value *gisel_ir_landingpad(gisel_ir *ir, gisel_ir_type *type, gisel_ir_value *personality);
GISEL_API void gisel_ir_resume(gisel_ir *ir, gisel_ir_value *exception);

/* ---- Attributes of existing values ---- */

typedef enum gisel_ir_attribute {
    /* Globals and functions. The last linkage wins, and needs a definition unless it is weak. */
    GISEL_IR_INTERNAL,
    GISEL_IR_PRIVATE,
    GISEL_IR_WEAK,
    GISEL_IR_HIDDEN,
    GISEL_IR_CONSTANT,
    /* Functions. */
    GISEL_IR_ALWAYSINLINE,
    GISEL_IR_NOINLINE,
    GISEL_IR_OPTNONE,
    GISEL_IR_NORETURN,
    /* Parameters; on a function, its result. */
    GISEL_IR_SIGNEXT,
    GISEL_IR_ZEROEXT,
    GISEL_IR_INREG,
    /* Instructions. */
    GISEL_IR_NUW,
    GISEL_IR_NSW,
    GISEL_IR_EXACT,
    GISEL_IR_INBOUNDS,
    GISEL_IR_FAST,
    GISEL_IR_VOLATILE,
    /* Parameters that point to a type. */
    GISEL_IR_BYVAL,
    GISEL_IR_SRET
} gisel_ir_attribute;

GISEL_API void gisel_ir_set_attribute(gisel_ir *ir, gisel_ir_value *value, gisel_ir_attribute attribute);
GISEL_API void gisel_ir_set_type_attribute(gisel_ir *ir, gisel_ir_value *parameter,
                                           gisel_ir_attribute attribute, gisel_ir_type *type);
/* Sets the alignment in bytes of a global, function, alloca or memory access. The default is the type's. */
GISEL_API void gisel_ir_set_alignment(gisel_ir *ir, gisel_ir_value *value, uint64_t alignment);
/* Also makes a load or store atomic. The failure ordering of a cmpxchg is `ordering` without its release. */
GISEL_API void gisel_ir_set_ordering(gisel_ir *ir, gisel_ir_value *instruction, gisel_ir_ordering ordering);
GISEL_API void gisel_ir_set_section(gisel_ir *ir, gisel_ir_value *global, const char *section);
/* Names a parameter or an instruction, for the text and for messages. A name that is taken gets a suffix. */
GISEL_API void gisel_ir_set_name(gisel_ir *ir, gisel_ir_value *value, const char *name);

#endif
