/* Writes the object of the IR file that its argument names, with the library's default options. */
#include <gisel/gisel.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    gisel_context *context = gisel_context_create(NULL);
    gisel_module *module = argc == 2 ? gisel_module_read_file(context, argv[1], NULL) : NULL;
    gisel_code *code = gisel_module_compile(module, GISEL_FORMAT_ELF);
    size_t size = 0;
    const void *bytes = gisel_code_file(code, &size);
    bool is_written = bytes && fwrite(bytes, 1, size, stdout) == size;
    gisel_code_destroy(code);
    gisel_module_destroy(module);
    gisel_context_destroy(context);
    return is_written ? 0 : 1;
}
