/* The limits on input. Each is far above what real programs need, and the error for input past a limit states
 * that limit. */
#ifndef SUPPORT_LIMITS_H
#define SUPPORT_LIMITS_H

enum {
    LIMIT_INPUT_BYTES = 0x7fffffff,
    LIMIT_NESTING = 2000,       /* Of types and constants. It bounds the recursion of their readers. */
    LIMIT_TYPE_BITS = 1 << 23,  /* Of a type that is only named or stored as data. */
    LIMIT_VALUE_BITS = 1 << 20, /* Of a value in a register. */
    LIMIT_DIGITS = LIMIT_VALUE_BITS / 3, /* Of an integer. Conversion is quadratic. */
    LIMIT_YAML_NESTING = 32,
    LIMIT_ACCESS_METADATA = 1024, /* Bytes of metadata on one memory operand. */
    LIMIT_LANES = 65535,          /* Of a vector. */
    LIMIT_ADDRESS_SPACE = 0xfffff,
    LIMIT_SIZE_LOG2 = 60,              /* Of the bytes in a type or an alloca. */
    LIMIT_AGGREGATE_PARTS = 65536,     /* Scalars in a struct or array that is used as a value. */
    LIMIT_EXPANSION = 1 << 20,         /* Instructions that the legalization of one instruction may make. */
    LIMIT_FUNCTION_MEMORY = 1 << 30,   /* Bytes that the passes may take for one function, */
    LIMIT_MEMORY_PER_BYTE = 64,        /* plus this many for each byte of the input. */
    LIMIT_INITIALIZER_BYTES = 1 << 28, /* Of all variables together, except runs of zeros. */
    LIMIT_SECTIONS = 250000,           /* Of an object file, except group and relocation sections. */
    LIMIT_CONTENT_BYTES = 1 << 30,     /* Of an object file's sections, except .bss and the like. */
    LIMIT_ASSEMBLY_NESTING = 100,      /* Of expressions, macros, and symbols defined by later ones. */
    LIMIT_MACRO_PARAMETERS = 32,
    LIMIT_ASSEMBLY_BYTES = 1 << 24,     /* Of a module's expanded macros and repetitions. */
    LIMIT_RUN_OBJECT_BYTES = 1 << 28,   /* Of one object in a program that is run. */
    LIMIT_RUN_REGISTER_BYTES = 1 << 29, /* Of the virtual registers of all calls in progress. */
};

#define LIMIT_ALIGNMENT (1ULL << 32)
#define LIMIT_OBJECT_BYTES (1ULL << 48) /* Of a stack object, and of its offset. */

#endif
