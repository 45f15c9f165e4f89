/* Compiled code through the public API, also when memory runs out. */
#include "tests/harness/account.h"
#include "tests/harness/unit.h"

#include <gisel/gisel.h>

#include <string.h>

static const char PROGRAM[] =
    "module asm \".macro twice x; \\5Cx <<= 1; .endm; .set distance, (1f - 2f) / 8; 1: 2:\"\n"
    "@counter = global i64 5\n"
    "@zeros = internal global [4 x i64] zeroinitializer\n"
    "@pointer = global ptr getelementptr (i8, ptr @zeros, i64 8)\n"
    "declare i64 @use(ptr)\n"
    "define private i64 @helper() noinline {\n"
    "  ret i64 1\n"
    "}\n"
    "define i64 @f() !dbg !3 {\n"
    "  %buffer = alloca [24 x i8], align 8\n"
    "  %a = call i64 @use(ptr %buffer), !dbg !4\n"
    "  %b = call i64 asm \"twice $0\", \"=r,0\"(i64 %a), !dbg !5\n"
    "  store i64 %b, ptr @counter, !dbg !5\n"
    "  %c = call i64 @helper(), !dbg !5\n"
    "  ret i64 %c, !dbg !5\n"
    "}\n"
    "!1 = !DIFile(filename: \"a\\5Cb.c\", directory: \"/\")\n"
    "!3 = distinct !DISubprogram(name: \"f\", file: !1, line: 1)\n"
    "!4 = !DILocation(line: 2, column: 3, scope: !3)\n"
    "!5 = !DILocation(line: 7, column: 1, scope: !3)\n";

static gisel_code *compile(gisel_context *context, gisel_format format)
{
    gisel_module_options options = {.size = sizeof options, .triple = "bpfel"};
    gisel_module *module = gisel_module_read(context, "program.ll", PROGRAM, strlen(PROGRAM), &options);
    gisel_code *code = module ? gisel_module_compile(module, format) : NULL;
    gisel_module_destroy(module);
    return code;
}

static const gisel_code_relocation *relocation_of(const gisel_code *code, const char *name)
{
    const gisel_code_relocation *relocation;
    for (size_t i = 0; (relocation = gisel_code_relocation_at(code, i)); i++)
        if (strcmp(relocation->symbol->name, name) == 0)
            return relocation;
    ck_abort_msg("nothing refers to %s", name);
    return NULL;
}

START_TEST(raw_code_has_sections_symbols_and_relocations)
{
    gisel_context *context = gisel_context_create(NULL);
    gisel_code *code = compile(context, GISEL_FORMAT_NOTHING);
    ck_assert_msg(code, "%s", gisel_context_error(context));
    ck_assert_str_eq(gisel_code_file(code, NULL), "");

    const gisel_code_symbol *f = gisel_code_find_symbol(code, "f"),
                            *counter = gisel_code_find_symbol(code, "counter");
    ck_assert(f->is_function && f->is_global && f->section == gisel_code_section_at(code, 0) &&
              f->section->is_executable);
    ck_assert_uint_eq(f->frame_size, 24);
    ck_assert_uint_eq(f->section->bytes[f->offset + f->size - 8], 0x95); /* exit */
    ck_assert_uint_eq(counter->section->bytes[counter->offset], 5);
    ck_assert_uint_eq(gisel_code_find_symbol(code, ".Lhelper")->size, 16);
    ck_assert_ptr_null(gisel_code_find_symbol(code, "zeros")->section->bytes);
    ck_assert_ptr_null(gisel_code_find_symbol(code, "absent"));
    ck_assert_ptr_null(gisel_code_symbol_at(code, 100));

    const gisel_code_relocation *call = relocation_of(code, "use"), *pointer = relocation_of(code, ".bss");
    ck_assert(!call->symbol->is_defined && call->type == 10 && call->section->bytes[call->offset] == 0x85);
    ck_assert(pointer->offset == gisel_code_find_symbol(code, "pointer")->offset && pointer->addend == 8);
    gisel_code_destroy(code);
    gisel_context_destroy(context);
}
END_TEST

START_TEST(lines_cover_each_function)
{
    gisel_context *context = gisel_context_create(NULL);
    gisel_code *code = compile(context, GISEL_FORMAT_ELF);
    const gisel_code_symbol *f = gisel_code_find_symbol(code, "f");
    const gisel_code_line *line = gisel_code_find_line(f, relocation_of(code, "use")->offset - f->offset);
    ck_assert(line->line == 2 && line->column == 3);
    ck_assert_str_eq(line->file, "a\\b.c");
    ck_assert_uint_eq(gisel_code_find_line(f, f->size - 1)->line, 7);
    uint64_t offset = 0;
    for (; (line = gisel_code_find_line(f, offset)); offset += line->size)
        ck_assert_uint_eq(line->offset, offset);
    ck_assert_uint_eq(offset, f->size);
    line = gisel_code_find_line(gisel_code_find_symbol(code, ".Lhelper"), 8);
    ck_assert(line->line == 0 && line->size == 16 && !*line->file);
    ck_assert_ptr_null(gisel_code_find_line(gisel_code_find_symbol(code, "counter"), 0));
    gisel_code_destroy(code);
    gisel_context_destroy(context);
}
END_TEST

START_TEST(one_module_gives_each_format)
{
    static const struct {
        gisel_format format;
        const char *start;
    } files[] = {{GISEL_FORMAT_ELF, "\177ELF"},
                 {GISEL_FORMAT_ASSEMBLY, "\t.section .text"},
                 {GISEL_FORMAT_MIR, "--- |"},
                 {GISEL_FORMAT_ELF, "\177ELF"}};
    gisel_context *context = gisel_context_create(NULL);
    gisel_module_options options = {.size = sizeof options, .triple = "bpfel"};
    gisel_module *module = gisel_module_read(context, "program.ll", PROGRAM, strlen(PROGRAM), &options);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        gisel_code *code = gisel_module_compile(module, files[i].format);
        ck_assert_msg(code, "%s", gisel_context_error(context));
        gisel_code *fresh = compile(context, files[i].format);
        size_t size, fresh_size;
        const char *file = gisel_code_file(code, &size), *fresh_file = gisel_code_file(fresh, &fresh_size);
        ck_assert_ptr_nonnull(strstr(file, files[i].start));
        ck_assert(size == fresh_size && memcmp(file, fresh_file, size) == 0);
        gisel_code_destroy(code);
        gisel_code_destroy(fresh);
    }
    ck_assert_ptr_null(gisel_module_compile(module, (gisel_format)99));
    ck_assert_ptr_nonnull(strstr(gisel_context_error(context), "no output format 99"));
    gisel_module_destroy(module);
    gisel_context_destroy(context);
}
END_TEST

START_TEST(each_allocation_may_fail)
{
    for (Account account = {.made = SIZE_MAX, .refused_index = 1}; account.made >= account.refused_index;) {
        account = (Account){.refused_index = account.refused_index + 1};
        gisel_context *context = counted_context(&account);
        gisel_code *code = compile(context, _i ? GISEL_FORMAT_ELF : GISEL_FORMAT_ASSEMBLY);
        ck_assert(!code == (account.made >= account.refused_index));
        gisel_code_destroy(code);
        gisel_context_destroy(context);
        ck_assert_uint_eq(account.live, 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, raw_code_has_sections_symbols_and_relocations);
    tcase_add_test(tests, lines_cover_each_function);
    tcase_add_test(tests, one_module_gives_each_format);
    tcase_add_loop_test(tests, each_allocation_may_fail, 0, 2);
}
