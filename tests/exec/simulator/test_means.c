/* Holds each `means` of BPF and Lanai against the simulator that is written by hand for the same machine.
 * Both run one instruction with random operands, and must leave the same registers, memory and control flow.
 */
#include "codegen/mc/encoding.h"
#include "tests/harness/unit.h"

#include "exec/simulator/linker.h"
#include "mir/rewrite/means.h"
#include "targets/lanai/decoded.h"
#include "targets/lanai/lanai.h"

#include <gisel/gisel.h>

enum { TRIALS = 300, FEWEST_COMPARED = 10, CODE_START = 0x10000, REGISTERS = FLAGS + 1 };

static const char *const TRIPLES[] = {"bpfel", "bpfeb", "lanai"};

/* The state that a `means` works on. */
typedef struct Model {
    Execution execution;
    const Target *target;
    uint64_t registers[REGISTERS];
    Memory memory;
    uint64_t destination;
    bool jumps, is_indirect;
} Model;

static uint64_t *model_register(Execution *execution, Register reg)
{
    Model *model = (Model *)execution;
    unsigned number = model->target->registers.items[physical_number(reg)].number;
    return &model->registers[model->target == &lanai_target && reg == LANAI_SR ? FLAGS : number];
}

static Bits number_bits(uint32_t bits, uint64_t value)
{
    return (Bits){.bits = bits, .word = value & low_mask(bits)};
}

static Bits read_register(Execution *execution, Register reg)
{
    return number_bits(physical_bits(((Model *)execution)->target, reg), *model_register(execution, reg));
}

static void write_register(Execution *execution, Register reg, Bits value)
{
    *model_register(execution, reg) = value.word;
}

static Bits load(Execution *execution, Bits address, uint32_t bits)
{
    return number_bits(bits, memory_peek_scalar(&((Model *)execution)->memory, address.word, bits / 8).bits);
}

static void store(Execution *execution, Bits address, Bits value)
{
    memory_poke_scalar(&((Model *)execution)->memory, address.word, value.bits / 8, (Scalar){value.word});
}

static void jump(Execution *execution, Bits target, bool is_indirect)
{
    Model *model = (Model *)execution;
    model->jumps = true;
    model->is_indirect = is_indirect;
    model->destination = target.word;
}

/* Many values are equal, or lie at the edge of a width, so that comparisons and flags go both ways. */
static uint64_t random_value(uint64_t *seed)
{
    uint64_t bits = *seed = mix(*seed, 1), power = (uint64_t)1 << (8 * (bits >> 8 & 7) + 7);
    uint64_t choices[] = {0,         0,          UINT64_MAX,       power,        power - 1,
                          0 - power, bits >> 58, 0 - (bits >> 59), mix(bits, 2), mix(bits, 3) & ~7ULL};
    return choices[bits % 251 % COUNT_OF(choices)];
}

/* All memory is accessible. Some words are zero, so that a compare-and-exchange can succeed. */
static void fill_page(void *user, Page *page)
{
    for (unsigned at = 0; at < PAGE_BYTES; at += 8) {
        uint64_t word = mix(*(uint64_t *)user, page->address + at);
        word = word % 3 ? word : 0;
        memcpy(page->now.bytes + at, &word, sizeof word);
    }
    memset(page->rights, MAY_READ | MAY_WRITE, PAGE_BYTES);
    page->is_watched = true;
}

static bool is_lanai_mode(const Target *target, const OperandField *field)
{
    return target == &lanai_target &&
           (field->number == LANAI_FIELD_MODE || field->number == LANAI_FIELD_SHORT_MODE ||
            field->number == LANAI_FIELD_INDEXED_MODE);
}

/* Registers are few, so that operands often coincide, and are none that the machine treats specially. */
static MCInstruction random_instruction(const Target *target, Opcode opcode, uint64_t *seed)
{
    MCInstruction instruction = {.opcode = opcode};
    const TargetSignature *signature = target_opcode(target, opcode)->signature;
    Domain domain = concrete_domain(NULL);
    for (unsigned i = 0; i < signature->operand_count; i++) {
        const OperandField *field = signature->fields[i];
        uint64_t value = held_by_range(&domain, field->range, number_bits(64, random_value(seed))).word;
        if (field->class_id)
            value = 6 + *seed % 4;
        if (is_lanai_mode(target, field))
            value = LANAI_MODE_ADDS;
        instruction.operands[i] = i && i == signature->tied ? instruction.operands[0] : (int64_t)value;
    }
    return instruction;
}

/* Whether the meaning ends in `x = x`. The register is then not written, so its upper half is not cleared. */
static bool keeps_register(const TargetOpcode *opcode)
{
    const TreeNode *last = &rewrite_nodes(opcode->means)[opcode->means->nodes.count - 1];
    return opcode->signature->tied && last->kind == TREE_VARIABLE &&
           last->variable == opcode->signature->tied + 1 && last[-1].kind == TREE_ASSIGN;
}

/* Returns false if the meaning leaves the outcome open. */
static bool run_model(Model *model, const MCInstruction *instruction)
{
    const TargetOpcode *opcode = target_opcode(model->target, instruction->opcode);
    const TargetSignature *signature = opcode->signature;
    Execution *execution = &model->execution;
    for (unsigned i = 0; i < signature->operand_count; i++) {
        const OperandField *field = signature->fields[i];
        uint64_t value =
            is_lanai_mode(model->target, field) ? LANAI_PLUS : (uint64_t)instruction->operands[i];
        execution_set_operand(
            execution, i,
            field->class_id
                ? number_bits(model->target->classes.items[field->class_id].bits, model->registers[value])
                : number_bits(64, value),
            field->class_id);
    }
    execute_means(execution, opcode);
    for (unsigned i = 0; i < signature->def_count && !keeps_register(opcode); i++)
        model->registers[instruction->operands[i]] = execution_result(execution, i).word;
    ck_assert_msg(!execution->unknown && !execution->is_undefined.word, "%.*s has no result",
                  TEXT_FORMAT(opcode->name));
    return execution->is_described.word && !execution->is_poison.word;
}

static bool has_changes_of(Memory *memory, const Memory *other)
{
    for (uint32_t i = 0; i < other->changed.count; i++) {
        const Page *page = other->changed.items[i];
        if (memcmp(page->now.bytes, memory_page(memory, page->address)->now.bytes, PAGE_BYTES) != 0)
            return false;
    }
    return true;
}

static const char *find_difference(Model *model, Cpu *cpu, uint64_t next)
{
    for (unsigned i = 0; i < REGISTERS; i++) {
        bool is_compared =
            model->target == &lanai_target ? i != PC && i != DISCARDED : i < cpu->sim->register_count;
        if (is_compared && model->registers[i] != cpu->registers[i])
            return "the registers";
    }
    if (!has_changes_of(&model->memory, cpu->memory) || !has_changes_of(cpu->memory, &model->memory))
        return "memory";
    uint64_t destination = model->destination;
    if (model->target != &lanai_target && !model->is_indirect)
        destination = next + destination * cpu->target->mc->unit;
    return cpu->pc == (model->jumps ? destination : next) ? NULL : "the next address";
}

/* Returns whether the two could be compared: the simulator refuses a misaligned access, for example. */
static bool try_instruction(Module *module, Opcode opcode, uint64_t seed)
{
    static const MachineState state = {read_register, write_register, load, store, jump};
    const Target *target = module->target;
    MCInstruction instruction = random_instruction(target, opcode, &seed);
    uint8_t code[2 * MOST_INSTRUCTION_BYTES];
    uint64_t size = encode_instruction(target->mc, &instruction, code), decoded[64] = {0};
    bool has_delay_slot = target == &lanai_target;
    if (has_delay_slot)
        size += encode_instruction(target->mc, &(MCInstruction){LANAI_NOP}, code + size);

    Model model = {.target = target, .memory = memory_make(module->context, module->layout.is_big_endian, 0)};
    uint64_t memory_seed = seed;
    model.memory.fill = fill_page;
    model.memory.user = &memory_seed;
    Memory memory = model.memory;
    Host host = {&memory, target->convention};
    Arena arena = arena_make(module->context);
    Cpu cpu;
    ck_assert(cpu_begin(&cpu,
                        &(LinkedProgram){&arena, target, .code_start = CODE_START, .code = code,
                                         .decoded = decoded, .code_size = size},
                        &host));
    cpu_reset(&cpu);
    for (unsigned i = has_delay_slot ? 3 : 0; i < 10; i++)
        cpu.registers[i] = random_value(&seed) & low_mask(host_word_bits(&host));
    if (has_delay_slot)
        cpu.registers[FLAGS] = seed % 16;
    memcpy(model.registers, cpu.registers,
           (has_delay_slot ? REGISTERS : cpu.sim->register_count) * sizeof(uint64_t));
    cpu.pc = CODE_START;
    cpu.sim->run(&cpu, has_delay_slot ? 2 : 1);

    Domain domain = concrete_domain(&arena);
    execution_begin(&model.execution, &domain, module, &state);
    bool is_compared = !cpu.ending && run_model(&model, &instruction);
    const char *difference = is_compared ? find_difference(&model, &cpu, CODE_START + size) : NULL;
    if (difference) {
        put_instruction_at(&cpu.reason, &cpu, CODE_START);
        ck_abort_msg("%.*s: after '%s' the means and the simulator differ in %s",
                     TEXT_FORMAT(opcode_name(target, opcode)), buffer_string(&cpu.reason), difference);
    }
    buffer_release(&cpu.reason);
    arena_clear(&arena);
    arena_clear(&memory.arena);
    arena_clear(&model.memory.arena);
    return is_compared;
}

START_TEST(each_means_agrees_with_the_simulator)
{
    Context *context = gisel_context_create(NULL);
    gisel_module_options options = {.size = sizeof options, .triple = TRIPLES[_i]};
    Module *module = gisel_module_read(context, "empty.ll", "", 0, &options);
    ck_assert_ptr_nonnull(module);
    const Target *target = module->target;
    unsigned rows = 0;
    for (uint32_t row = 0; row < target->opcodes.count; row++) {
        const TargetOpcode *opcode = &target->opcodes.items[row];
        if (!opcode->means || !target->mc->forms.items[row].syntax)
            continue;
        unsigned compared = 0;
        for (unsigned trial = 0; trial < TRIALS; trial++)
            compared += try_instruction(module, (Opcode)(FIRST_TARGET_OPCODE + row), mix(row, trial));
        ck_assert_msg(compared >= FEWEST_COMPARED, "%.*s ran only %u times", TEXT_FORMAT(opcode->name),
                      compared);
        rows++;
    }
    ck_assert_uint_gt(rows, 80);
    gisel_module_destroy(module);
    gisel_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_means_agrees_with_the_simulator, 0, COUNT_OF(TRIPLES));
}
