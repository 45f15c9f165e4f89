/* Every row of the pattern tables must select something in tests/isel. A row that an earlier one shadows, or
 * that the rules never let through, does not. */
#include "tests/harness/unit.h"

#include "mir/rewrite/observer.h"
#include "targets/bpf/bpf.h"
#include "targets/lanai/lanai.h"

#include <gisel/gisel.h>

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ROWS = 512 };

typedef struct Coverage {
    RewriteObserver observer;
    bool has_fired[MOST_ROWS]; /* By position among the target's patterns. */
} Coverage;

static void ignore_lookup(RewriteObserver *observer)
{
    (void)observer;
}

static void note_row(RewriteObserver *observer, const void *rewrite)
{
    const RewriteTable *patterns = observer->lookup.function->target->patterns;
    for (uint32_t row = 0; row < patterns->rows.count; row++)
        ((Coverage *)observer)->has_fired[row] |= rewrite == &patterns->rows.items[row];
}

static void select_file(const char *path, const gisel_module_options *options, Coverage *coverage)
{
    gisel_context *context = gisel_context_create(NULL);
    gisel_pipeline_options passes = {
        .size = sizeof passes, .stop_after = "instruction-select", .skip_legality_check = true};
    bool is_mir = strstr(path, ".mir");
    passes.start_before = is_mir ? "regbankselect" : NULL;
    gisel_pipeline *pipeline = gisel_pipeline_create(context, &passes);
    gisel_module *module = gisel_module_read_file(context, path, options);
    ck_assert_msg(module, "%s", gisel_context_error(context));
    module->rewrite_observer = &coverage->observer;
    /* Some files are not for every cpu. What fired before the refusal still counts. */
    gisel_pipeline_run(pipeline, module);
    gisel_module_destroy(module);
    gisel_pipeline_destroy(pipeline);
    gisel_context_destroy(context);
}

static void check_rows(const RewriteTable *patterns, const char *prefix, const gisel_module_options *machines,
                       size_t count)
{
    char pattern[4096], silent[4096] = "";
    Coverage coverage = {{ignore_lookup, note_row}};
    ck_assert_uint_le(patterns->rows.count, MOST_ROWS);
    (void)snprintf(pattern, sizeof pattern, "%s/tests/isel/%s-*", getenv("GISEL_SOURCE"), prefix);
    glob_t files;
    ck_assert_int_eq(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc * count; i++)
        select_file(files.gl_pathv[i / count], &machines[i % count], &coverage);
    globfree(&files);
    for (uint32_t row = 0; row < patterns->rows.count; row++)
        if (!coverage.has_fired[row])
            (void)snprintf(silent + strlen(silent), sizeof silent - strlen(silent), " %s (%s)",
                           rewrite_name(&patterns->rows.items[row]),
                           shared_opcodes[patterns->rows.items[row].opcode].name.data);
    ck_assert_msg(!*silent, "these rows of %s never fire:%s", rewrite_file(patterns->rows.items), silent);
}

START_TEST(every_bpf_row_fires)
{
    enum { SIZE = sizeof(gisel_module_options) };
    static const gisel_module_options machines[] = {
        {SIZE, "bpfel", "v1"}, {SIZE, "bpfel", "v2", "+alu32"},
        {SIZE, "bpfel", "v3"}, {SIZE, "bpfeb", "v3"},
        {SIZE, "bpfel", "v4"}, {SIZE, "bpfel", "v4", .optimization = GISEL_O0}};
    check_rows(bpfel_target.patterns, "bpf", machines, COUNT_OF(machines));
}
END_TEST

START_TEST(every_lanai_row_fires)
{
    enum { SIZE = sizeof(gisel_module_options) };
    static const gisel_module_options machines[] = {{SIZE, "lanai"},
                                                    {SIZE, "lanai", .small_code_model = true},
                                                    {SIZE, "lanai", .optimization = GISEL_O0}};
    check_rows(lanai_target.patterns, "lanai", machines, COUNT_OF(machines));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_bpf_row_fires);
    tcase_add_test(tests, every_lanai_row_fires);
}
