/* Prints a function's control-flow graph in Graphviz's DOT language. */
#include "mir/text/printer.h"

/* Prints `text` as a DOT string, and empties it. A backslash would start an escape and an ampersand an HTML
 * entity, so both are escaped. \l ends a left-aligned line. */
static void put_dot_string(Buffer *out, Buffer *text)
{
    put_char(out, '"');
    for (size_t i = 0; i < text->length; i++) {
        switch (text->data[i]) {
        case '\n': put_string(out, "\\l"); break;
        case '"': put_string(out, "\\\""); break;
        case '\\': put_string(out, "\\\\"); break;
        case '&': put_string(out, "&amp;"); break;
        default: put_char(out, text->data[i]);
        }
    }
    put_char(out, '"');
    text->length = 0;
}

/* The printer writes the block's MIR to a scratch buffer, which then becomes the node's label in `out`. */
static void put_node(Buffer *out, const Printer *printer, const Block *block)
{
    uint32_t number = printer->block_numbers[block->id];
    char *at = write_label(printer, resume_writing(printer->out), block);
    for (const Instruction *instruction = block->first; instruction; instruction = instruction->next)
        at = WRITE_LITERAL(write_instruction(printer, WRITE_LITERAL(at, "  "), instruction), "\n");
    end_writing(printer->out, at);
    put_format(out, "  bb%u [label=", number);
    put_dot_string(out, printer->out);
    put_string(out, "];\n");
    for (uint32_t i = 0; i < block->successors.count; i++)
        put_format(out, "  bb%u -> bb%u;\n", number,
                   printer->block_numbers[block->successors.items[i].block->id]);
}

void print_graph(Buffer *out, Function *function)
{
    Arena arena = arena_make(function->context);
    Buffer text = buffer_make(function->context);
    Printer printer = {.out = &text, .function = function};
    char *at = begin_writing(&text, 0);
    if (at && number_function(&printer, &arena)) {
        end_writing(&text, write_spelling(&text, WRITE_LITERAL(at, "@"), function->symbol->spelling));
        put_string(out, "digraph {\n  label=");
        put_dot_string(out, &text);
        put_string(out, ";\n  labelloc=t;\n  node [shape=box, fontname=monospace];\n");
        FOR_EACH_BLOCK (block, function)
            put_node(out, &printer, block);
        put_string(out, "}\n");
    }
    buffer_release(&text);
    arena_clear(&arena);
}
