/* Prints a module of IR that runs each computing instruction of riscv64 on seeded operands, and prints a hash
 * of what each gives. means.test compares QEMU's output with that of gisel-run, which runs the `means`. */
#include "codegen/mc/target_mc.h"
#include "exec/host/memory.h"
#include "mir/rewrite/tree.h"

#include <gisel/gisel.h>

#include <stdio.h>

enum { VALUES = 256, TRIALS = 200, A0 = 10, ADDRESS_REGISTER = 14 };

/* Integers at the edge of a width, floats and doubles of every class, and halves that a conversion must
 * round. */
static uint64_t random_value(uint64_t seed)
{
    static const float singles[] = {0.5F,          1.5F,  2.5F,  1e-40F,       2147483648.0F,
                                    4294967296.0F, 1e19F, 3e38F, 1e30F * 1e30F};
    static const double doubles[] = {0.5,          1.5,  2.5,   1e-310,       2147483647.5,
                                     4294967295.5, 1e19, 1e308, 1e300 * 1e300};
    uint64_t bits = mix(seed, 1), power = (uint64_t)1 << (8 * (bits >> 8 & 7) + 7), sign = bits >> 16 & 1,
             twice;
    uint32_t single;
    memcpy(&single, &singles[(bits >> 20) % COUNT_OF(singles)], sizeof single);
    memcpy(&twice, &doubles[(bits >> 20) % COUNT_OF(doubles)], sizeof twice);
    uint64_t choices[] = {0,
                          UINT64_MAX,
                          power,
                          power - 1,
                          0 - power,
                          bits >> 58,
                          single | sign << 31,
                          twice | sign << 63,
                          single | sign << 31,
                          twice | sign << 63,
                          0x7ff000007f800001,
                          mix(bits, 2),
                          mix(bits, 3),
                          mix(bits, 4)};
    return choices[bits % 251 % COUNT_OF(choices)];
}

/* Pseudo-instructions, and what depends on the address of the code or on the machine's state, are left out.
 */
static bool is_tried(const TargetOpcode *opcode, const AssemblyForm *form)
{
    bool is_system = (opcode->properties & EFFECTS) && !(opcode->properties & (LOADS | STORES));
    return opcode->means && form->syntax && !is_system && !text_starts_with(opcode->name, "Pseudo") &&
           !text_is(opcode->name, "AUIPC");
}

static int64_t choose_operand(const TargetOpcode *opcode, unsigned position, unsigned variant)
{
    static const int64_t modes[] = {7, 0, 1, 2, 3, 4};
    const OperandField *field = opcode->signature->fields[position];
    bool accesses = opcode->properties & (LOADS | STORES);
    if (field->class_id)
        return accesses && field->pieces->shift == 15 ? ADDRESS_REGISTER : A0 + position;
    if (field->is_relative)
        return 8;
    if (text_is(field->name, "rounding"))
        return modes[text_is(opcode->signature->fields[0]->name, "rd") ? variant : variant % 2];
    uint64_t bits = variant == 0 ? UINT64_MAX : variant == 1 ? 0 : mix(variant, opcode->name.length);
    if (accesses)
        return field->pieces->width ? variant % 2 * 8 : 0;
    return field->range.signedness == RANGE_SIGNED ? sign_extend(bits, field->range.bits)
                                                   : (int64_t)(bits & low_mask(field->range.bits));
}

/* The function gets four values in a0 to a3 and memory in a4, and returns the first operand. */
static void print_function(const Target *target, Opcode number, unsigned variant, const char *text)
{
    const TargetOpcode *opcode = target_opcode(target, number);
    const TargetSignature *signature = opcode->signature;
    char widths[4] = {0};
    printf("module asm \"try_%u_%u:", number, variant);
    for (unsigned i = 0; i < MIN(signature->operand_count, sizeof widths); i++) {
        const RegisterClass *class = &target->classes.items[signature->fields[i]->class_id];
        if (signature->fields[i]->class_id && text_starts_with(class->name, "fpr")) {
            widths[i] = class->bits == 32 ? 'w' : 'd';
            printf("fmv.%c.x fa%u, a%u\\0A", widths[i], i, i);
        }
    }
    if (text_starts_with(opcode->name, "SC_"))
        printf("lr.%c zero, 0(a4)\\0A", opcode->name.data[3] == 'W' ? 'w' : 'd');
    if (text_is(opcode->name, "CTZW")) /* QEMU 7.2 counts on into the upper half. */
        printf("zext.w a1, a1\\0A");
    printf("%s\\0A", text);
    if (opcode->properties & TERMINATES)
        printf("addi a0, a0, 1\\0A");
    if (widths[0])
        printf("fmv.x.%c a0, fa0\\0A", widths[0]);
    printf("ret\"\ndeclare i64 @try_%u_%u(i64, i64, i64, i64, ptr)\n", number, variant);
    printf("@text_%u_%u = constant [%zu x i8] c\"%s\\00\"\n", number, variant, strlen(text) + 1, text);
}

static void print_driver(void)
{
    printf("@values = constant [%d x i64] [", VALUES + 3);
    for (unsigned i = 0; i < VALUES + 3; i++)
        printf("%si64 %lld", i ? ", " : "", (long long)random_value(i));
    printf("]\n"
           "@format = constant [9 x i8] c\"%%s: %%lx\\0A\\00\"\n"
           "declare i32 @printf(ptr, ...)\n"
           "define void @run(ptr %%function, ptr %%text, i64 %%stride) noinline {\n"
           "entry:\n  %%memory = alloca [2 x i64]\n  %%second = getelementptr i64, ptr %%memory, i64 1\n  br "
           "label %%loop\n"
           "loop:\n  %%i = phi i64 [0, %%entry], [%%next, %%loop]\n  %%hash = phi i64 [0, %%entry], [%%h5, "
           "%%loop]\n"
           "  %%step = mul i64 %%i, %%stride\n");
    for (unsigned i = 0; i < 4; i++)
        printf("  %%m%u = mul i64 %%step, %u\n  %%s%u = lshr i64 %%m%u, 7\n  %%k%u = and i64 %%s%u, %d\n"
               "  %%p%u = getelementptr i64, ptr @values, i64 %%k%u\n  %%v%u = load i64, ptr %%p%u\n",
               i, 2 * i * i + 37 * i + 101, i, i, i, i, VALUES - 1, i, i, i, i);
    printf("  store i64 %%v3, ptr %%memory\n  store i64 %%v2, ptr %%second\n"
           "  %%r = call i64 %%function(i64 %%v0, i64 %%v1, i64 %%v2, i64 %%v3, ptr %%memory)\n"
           "  %%low = load i64, ptr %%memory\n  %%high = load i64, ptr %%second\n"
           "  %%h0 = xor i64 %%hash, %%r\n  %%h1 = add i64 %%h0, %%low\n  %%h2 = sub i64 %%h1, %%high\n"
           "  %%h3 = mul i64 %%h2, 6364136223846793005\n  %%h4 = lshr i64 %%h3, 29\n  %%h5 = xor i64 %%h3, "
           "%%h4\n"
           "  %%next = add i64 %%i, 1\n  %%goes_on = icmp ult i64 %%next, %d\n  br i1 %%goes_on, label "
           "%%loop, label %%end\n"
           "end:\n  call i32 (ptr, ...) @printf(ptr @format, ptr %%text, i64 %%h5)\n  ret void\n}\n",
           TRIALS);
}

/* An instruction with a number among its operands is tried with several. */
static unsigned count_variants(const TargetOpcode *opcode)
{
    const OperandField *last = opcode->signature->fields[opcode->signature->operand_count - 1];
    return last->class_id || (opcode->properties & (EFFECTS | TERMINATES)) ? 1
           : opcode->properties & (LOADS | STORES)                         ? 2
                                                                           : 6;
}

int main(void)
{
    Context *context = gisel_context_create(NULL);
    Module *module = gisel_module_read(context, "empty.ll", "", 0,
                                       &(gisel_module_options){sizeof(gisel_module_options), "riscv64"});
    if (!module)
        return 1;
    const Target *target = module->target;
    Buffer text = buffer_make(context), calls = buffer_make(context);
    for (uint32_t row = 0; row < target->opcodes.count; row++) {
        const TargetOpcode *opcode = &target->opcodes.items[row];
        Opcode number = (Opcode)(FIRST_TARGET_OPCODE + row);
        for (unsigned variant = 0;
             is_tried(opcode, form_of(target->mc, number)) && variant < count_variants(opcode); variant++) {
            MCInstruction instruction = {number};
            for (unsigned i = 0; i < opcode->signature->operand_count; i++)
                instruction.operands[i] = choose_operand(opcode, i, variant);
            text.length = 0;
            print_machine_instruction(&text, target->mc, &instruction);
            print_function(target, number, variant, buffer_string(&text));
            put_format(&calls, "  call void @run(ptr @try_%u_%u, ptr @text_%u_%u, i64 %u)\n", number, variant,
                       number, variant, (unsigned)mix(row, variant) >> 8 | 1);
        }
    }
    print_driver();
    printf("define i32 @main() {\n%s  ret i32 0\n}\n", buffer_string(&calls));
    buffer_release(&text);
    buffer_release(&calls);
    gisel_module_destroy(module);
    gisel_context_destroy(context);
    return 0;
}
