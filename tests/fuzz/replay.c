/* Stands in for libFuzzer in an ordinary build: gives each file that is named to the harness. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        if (!file) {
            perror(argv[i]);
            return 1;
        }
        Bytes input = {0};
        char piece[4096];
        do
            append(&input, piece, fread(piece, 1, sizeof piece, file));
        while (!feof(file) && !ferror(file));
        (void)fclose(file);
        LLVMFuzzerTestOneInput((const uint8_t *)input.data, input.length);
        free(input.data);
    }
    return 0;
}
