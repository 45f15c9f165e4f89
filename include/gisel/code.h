/* Compiled code in memory: as a file of any format, and as raw sections with symbols and relocations. */
#ifndef GISEL_CODE_H
#define GISEL_CODE_H

#include <gisel/module.h>

typedef struct gisel_code gisel_code;

/* Runs the standard passes that the module has yet to go through. The module stays the caller's, and can be
 * compiled again. The caller destroys the result, which does not need the module. */
GISEL_API gisel_code *gisel_module_compile(gisel_module *module, gisel_format format);
GISEL_API void gisel_code_destroy(gisel_code *code);

/* Returns the file's bytes, which the code owns. They end in an extra NUL. `size` may be NULL. */
GISEL_API const char *gisel_code_file(const gisel_code *code, size_t *size);

/* ---- Raw code, with any format but MIR. The code owns these structs, which may grow. ---- */

typedef struct gisel_code_section {
    const char *name;
    const uint8_t *bytes; /* NULL if the section is empty, or holds only zeros, as .bss does. */
    uint64_t size, alignment;
    bool is_loaded; /* The program needs the section in memory. */
    bool is_writable, is_executable;
} gisel_code_section;

typedef struct gisel_code_symbol {
    const char *name; /* A symbol for the start of a section has the section's name. */
    /* NULL for an undefined or common symbol, and for an absolute one, whose value is `offset`. */
    const gisel_code_section *section;
    uint64_t offset, size;
    /* The bytes of stack that a function takes, without its calls and dynamic allocas. */
    uint64_t frame_size;
    bool is_defined, is_function, is_global, is_weak;
    bool is_common; /* The loader must make room for the symbol, aligned to `offset`. */
} gisel_code_symbol;

/* The field at `offset` needs the symbol's address plus the addend. On BPF the field holds the addend too. */
typedef struct gisel_code_relocation {
    const gisel_code_section *section;
    uint64_t offset;
    uint32_t type; /* As in the target's ELF files. */
    const gisel_code_symbol *symbol;
    int64_t addend;
} gisel_code_relocation;

/* A run of instructions that come from one place in the source. */
typedef struct gisel_code_line {
    uint64_t offset, size; /* In bytes, from the start of the function. */
    const char *file;
    unsigned line, column; /* 0, and `file` empty, where the place is unknown. */
} gisel_code_line;

/* Each returns NULL if `index` is past the end. */
GISEL_API const gisel_code_section *gisel_code_section_at(const gisel_code *code, size_t index);
GISEL_API const gisel_code_symbol *gisel_code_symbol_at(const gisel_code *code, size_t index);
GISEL_API const gisel_code_relocation *gisel_code_relocation_at(const gisel_code *code, size_t index);

/* Returns NULL if there is no such symbol. A private function has .L before its name. */
GISEL_API const gisel_code_symbol *gisel_code_find_symbol(const gisel_code *code, const char *name);
/* Returns the run that holds byte `offset` of the function, or NULL past the function's end. The next run
 * starts at this run's `offset` plus its `size`. */
GISEL_API const gisel_code_line *gisel_code_find_line(const gisel_code_symbol *function, uint64_t offset);

#endif
