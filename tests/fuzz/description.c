/* Descriptions: what a file adds to BPF or Lanai, or a machine of its own. What is accepted compiles a
 * function, and must dump to a file that is accepted too. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char program[] = "@g = global i32 0\n"
                              "define i32 @f(ptr %p, i32 %x, i64 %w) {\n"
                              "  %q = getelementptr i8, ptr %p, i32 6\n"
                              "  %h = load i16, ptr %q\n"
                              "  %a = sext i16 %h to i32\n"
                              "  %b = mul i32 %a, 8\n"
                              "  %c = sub i32 %b, %x\n"
                              "  %d = and i32 %c, 305419896\n"
                              "  %e = lshr i32 %d, 3\n"
                              "  %f = xor i32 %e, -1\n"
                              "  %t = icmp slt i32 %f, %x\n"
                              "  br i1 %t, label %more, label %end\n"
                              "more:\n"
                              "  %v = add i64 %w, 7\n"
                              "  store i64 %v, ptr %p\n"
                              "  %y = call i32 @f(ptr @g, i32 %e, i64 %v)\n"
                              "  %z = icmp eq i32 %y, 0\n"
                              "  %s = select i1 %z, i32 %x, i32 1\n"
                              "  ret i32 %s\n"
                              "end:\n"
                              "  ret i32 %f\n"
                              "}\n";

/* Only a file can describe a machine. NULL if the text is refused. */
static gisel_module *read_by(gisel_context *context, const Bytes *text, gisel_module_options options)
{
    FILE *file = tmpfile();
    if (!file || fwrite(text->data, 1, text->length, file) != text->length || fseek(file, 0, SEEK_SET) != 0)
        found("no temporary file for the harness", NULL);
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    options.rules = path;
    gisel_module *module = gisel_module_read(context, "f.ll", program, sizeof program - 1, &options);
    (void)fclose(file);
    checked(context, module);
    return module;
}

static void check_dump(gisel_context *context, gisel_module *module, gisel_module_options options)
{
    Bytes dump = {0};
    gisel_output output = output_to(&dump, GISEL_FORMAT_NOTHING);
    if (checked(context, gisel_rules_dump(gisel_module_rules(module), &output))) {
        gisel_module *again = read_by(context, &dump, options);
        if (!again && !is_out_of_memory())
            found("a dumped description is refused", gisel_context_error(context));
        gisel_module_destroy(again);
    }
    free(dump.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes text = {0};
    append(&text, data, size);
    /* The harness says what the file extends, so that no input has some file of this machine read. */
    if (strlen(text.data) != size || strstr(text.data, "extends") || strchr(text.data, '\\')) {
        free(text.data);
        return -1;
    }
    bool is_machine = strstr(text.data, "data_layout"), is_lanai = strstr(text.data, "lanai");
    append_string(&text, is_machine ? "\nextends: generic\n"
                         : is_lanai ? "\nextends: lanai\n"
                                    : "\nextends: bpf\n");
    gisel_module_options options = is_machine ? (gisel_module_options){sizeof options}
                                   : is_lanai ? lanai_options(size)
                                              : bpf_options(size);
    gisel_context *context = open_context();
    gisel_module *module = read_by(context, &text, options);
    if (module && size % 8 == 0) /* That reads a whole target, which takes the longest. */
        check_dump(context, module, options);
    else if (module)
        run_passes(context, module,
                   (gisel_pipeline_options){.stop_after = is_machine ? "instruction-select" : NULL},
                   output_to(NULL, is_machine ? GISEL_FORMAT_MIR
                                   : size % 2 ? GISEL_FORMAT_ASSEMBLY
                                              : GISEL_FORMAT_ELF));
    gisel_module_destroy(module);
    close_context(context);
    free(text.data);
    return 0;
}
