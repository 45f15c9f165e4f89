/* Rule files. What is accepted legalizes some of the opcodes that the file names, and must dump to a file
 * that is accepted too. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPCODES = 4 };

static void legalize_some(gisel_context *context, gisel_rules *rules, const char *text, size_t length)
{
    static const char *const types[] = {"s8", "s64", "<3 x s16>", "s32", "s65", "p0", "s1"};
    const gisel_output nowhere = output_to(NULL, GISEL_FORMAT_NOTHING);
    for (size_t i = 0; i < MOST_OPCODES && (text = strstr(text, "G_")); i++, text++) {
        char opcode[40];
        (void)sscanf(text, "%39[A-Z0-9_]", opcode);
        for (size_t j = 0; j < 2; j++) {
            const char *words[] = {opcode, types[(length + 2 * i + j) % COUNT_OF(types)]};
            checked(context, gisel_rules_explain(rules, words, COUNT_OF(words), &nowhere, NULL));
        }
    }
}

static void try_rules(const char *text, size_t length, gisel_module_options options)
{
    gisel_context *context = open_context();
    gisel_module *module = gisel_module_read(context, "empty.ll", "", 0, &options);
    gisel_rules *rules = gisel_module_rules(module);
    /* The name is in a folder that cannot exist, so a path after `extends` leads nowhere. */
    if (checked(context, gisel_rules_read(rules, "/dev/null/rules.yaml", text, length))) {
        const char *sets = strstr(text, "sets:");
        legalize_some(context, rules, sets ? sets : text, length);
        Bytes dump = {0};
        gisel_output output = output_to(&dump, GISEL_FORMAT_NOTHING);
        if (!strstr(text, "extends") && checked(context, gisel_rules_dump(rules, &output)) &&
            !gisel_rules_read(rules, "dump.yaml", dump.data, dump.length) && !is_out_of_memory())
            found("dumped rules are refused", gisel_context_error(context));
        free(dump.data);
    }
    gisel_module_destroy(module);
    close_context(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Without these, no input can spell an absolute path, and so have some file of this machine read. */
    if (memchr(data, '/', size) || memchr(data, '\\', size))
        return -1;
    Bytes text = {0};
    append(&text, data, size);
    try_rules(text.data, size,
              strstr(text.data, "lanai") ? lanai_options(size)
              : strstr(text.data, "bpf") ? bpf_options(size)
                                         : (gisel_module_options){sizeof(gisel_module_options), "generic"});
    free(text.data);
    return 0;
}
