/* The driver: from a file to a module, and from that to a run in the simulator or to standard output. */
#include "toy.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "usage: toy riscv64-linux-gnu|lanai|bpfel|bpfeb FILE [-O0] [--ir|--assembly|--object]\n";

static void diagnose(void *user, const gisel_diagnostic *diagnostic)
{
    (void)user;
    (void)fputs(diagnostic->text, stderr);
    if (diagnostic->severity == GISEL_ERROR)
        exit(1);
}

static char *read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    char *text = NULL;
    for (size_t length = 0; !text || !feof(file); text[length] = 0) {
        char *grown = file ? realloc(text, length + BUFSIZ + 1) : NULL;
        if ((text = grown))
            length += fread(text + length, 1, BUFSIZ, file);
        if (!text || ferror(file)) {
            perror(path);
            exit(1);
        }
    }
    (void)fclose(file);
    return text;
}

static int64_t print(void *user, gisel_simulator *simulator, const int64_t *arguments)
{
    (void)user, (void)simulator;
    return printf("%" PRId64 "\n", arguments[0]);
}

static int run(gisel_context *context, gisel_module *module)
{
    int64_t status = 0;
    gisel_simulator *simulator = gisel_simulator_create(context, NULL);
    gisel_simulator_add_module(simulator, module);
    gisel_simulator_define(simulator, "print", 1, print, NULL);
    gisel_simulator_call(simulator, "main", NULL, 0, &status);
    gisel_simulator_destroy(simulator);
    return (int)status;
}

static int write_code(gisel_module *module, gisel_format format)
{
    size_t size;
    gisel_code *code = gisel_module_compile(module, format);
    const char *bytes = gisel_code_file(code, &size);
    int status = fwrite(bytes, 1, size, stdout) != size;
    gisel_code_destroy(code);
    return status;
}

int main(int argc, char **argv)
{
    bool is_plain = argc > 3 && strcmp(argv[3], "-O0") == 0;
    const char *action = argc == 4 + is_plain ? argv[3 + is_plain] : NULL;
    bool wants_ir = action && strcmp(action, "--ir") == 0,
         wants_object = action && strcmp(action, "--object") == 0;
    if (argc < 3 || argc > 4 + is_plain ||
        (action && !wants_ir && !wants_object && strcmp(action, "--assembly") != 0)) {
        (void)fputs(USAGE, stderr);
        return 1;
    }
    char *text = read_file(argv[2]);

    /* The handler ends the process at the first error, so no result below needs a check. */
    gisel_context_options handlers = {.size = sizeof handlers, .diagnose = diagnose};
    gisel_context *context = gisel_context_create(&handlers);
    if (!context)
        return 1;
    bool is_for_linux = action && strstr(argv[1], "-linux"); /* Its executables are position-independent. */
    gisel_module_options options = {.size = sizeof options,
                                    .triple = argv[1],
                                    .optimization = is_plain ? GISEL_O0 : GISEL_O2,
                                    .position_independent = is_for_linux};
    gisel_ir *ir = gisel_ir_create(context, argv[2], &options);
    compile_program(ir, argv[2], strncmp(text, "\xef\xbb\xbf", 3) ? text : text + 3, is_for_linux);
    gisel_module *module = gisel_ir_to_module(ir);
    int status = !action    ? run(context, module)
                 : wants_ir ? fputs(gisel_ir_text(ir), stdout) < 0
                            : write_code(module, wants_object ? GISEL_FORMAT_ELF : GISEL_FORMAT_ASSEMBLY);
    gisel_module_destroy(module);
    gisel_ir_destroy(ir);
    gisel_context_destroy(context);
    free(text);
    return fflush(stdout) ? 1 : status;
}
