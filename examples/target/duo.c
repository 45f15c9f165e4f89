/* Duo's registers, instructions, calls, banks and patterns. */
#include "duo.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// clang-format off
#define ALU(name) "gpr = " name " gpr, gpr", "gpr = " name "I gpr, imm"

static const char *const instructions[] = {
    ALU("ADD"), ALU("AND"), ALU("OR"), ALU("XOR"), ALU("SLL"), ALU("SRL"), ALU("SRA"), ALU("SLT"), ALU("SLTU"),
    "gpr = SUB gpr, gpr", "gpr = MUL gpr, gpr", "gpr = MULHU gpr, gpr", "gpr = SEL gpr, gpr, gpr",
    "gpr = LI imm", "gpr = LUI imm", "gpr = LA any",
    "gpr = LB any, imm; loads", "gpr = LH any, imm; loads", "gpr = LW any, imm; loads",
    "SB gpr, any, imm; stores", "SH gpr, any, imm; stores", "SW gpr, any, imm; stores",

    "fpr = FADD fpr, fpr", "fpr = FSUB fpr, fpr", "fpr = FMUL fpr, fpr", "fpr = FDIV fpr, fpr",
    "fpr = FAND fpr, fpr", "fpr = FXOR fpr, fpr", "fpr = FSEL gpr, fpr, fpr",
    "fpr = FLI any", "fpr = ITOF gpr", "gpr = FTOI fpr", "fpr = FLW any, imm; loads", "FSW fpr, any, imm; stores",

    "J block; jumps", "BNZ gpr, block; branches", "BLT gpr, gpr, block; branches",
    "CALL any, implicit-def $ra, implicit $sp; calls", "CALLR gpr, implicit-def $ra, implicit $sp; calls",
    "RET implicit $ra; returns",
};

#define BINARY(generic, name) \
    "gpr: " generic "(x, c:s12) -> " name "I(x, c)", "gpr: " generic "(x, y) -> " name "(x, y)"
#define ORDER(sign, name)                                               \
    "gpr: G_ICMP(" sign "lt, x, c:s12) -> " name "I(x, c)",             \
    "gpr: G_ICMP(" sign "lt, x, y) -> " name "(x, y)",                  \
    "gpr: G_ICMP(" sign "gt, x, y) -> " name "(y, x)",                  \
    "gpr: G_ICMP(" sign "ge, x, y) -> XORI(" name "(x, y), 1)",         \
    "gpr: G_ICMP(" sign "le, x, y) -> XORI(" name "(y, x), 1)"
#define MEMORY(bits, size)                                                  \
    "gpr: G_LOAD/" bits "(address(p, c, 12)) -> L" size "(p, c)",           \
    "gpr: G_ZEXTLOAD/" bits "(address(p, c, 12)) -> L" size "(p, c)",       \
    "gpr: G_STORE/" bits "(x, address(p, c, 12)) -> S" size "(x, p, c)"

static const char *const patterns[] = {
    "gpr: G_CONSTANT(c:s12) -> LI(c)",
    "gpr: G_FRAME_INDEX(p) -> LA(p)",
    "gpr: G_GLOBAL_VALUE(p) -> LA(p)",
    "G_IMPLICIT_DEF -> IMPLICIT_DEF",
    "G_FREEZE(x) -> COPY(x)", "G_PTRTOINT(x) -> COPY(x)", "G_INTTOPTR(x) -> COPY(x)",

    BINARY("G_ADD", "ADD"), BINARY("G_PTR_ADD", "ADD"), BINARY("G_AND", "AND"), BINARY("G_OR", "OR"),
    BINARY("G_XOR", "XOR"), BINARY("G_SHL", "SLL"), BINARY("G_LSHR", "SRL"), BINARY("G_ASHR", "SRA"),
    "gpr: G_SUB(x, y) -> SUB(x, y)",
    "gpr: G_MUL(x, y) -> MUL(x, y)",
    "gpr: G_UMULH(x, y) -> MULHU(x, y)",
    "gpr: G_SELECT(t, x, y) -> SEL(t, x, y)",
    "gpr: G_ICMP(eq, x, y) -> SLTUI(XOR(x, y), 1)",
    "gpr: G_ICMP(ne, x, y) -> SLTU($zero, XOR(x, y))",
    ORDER("s", "SLT"), ORDER("u", "SLTU"),
    MEMORY("8", "B"), MEMORY("16", "H"), MEMORY("32", "W"),

    "fpr: G_FCONSTANT(c) -> FLI(c)",
    "fpr: G_FADD(x, y) -> FADD(x, y)", "fpr: G_FSUB(x, y) -> FSUB(x, y)",
    "fpr: G_FMUL(x, y) -> FMUL(x, y)", "fpr: G_FDIV(x, y) -> FDIV(x, y)",
    "fpr: G_AND(x, y) -> FAND(x, y)",  "fpr: G_XOR(x, y) -> FXOR(x, y)",
    "fpr: G_SELECT(t, x, y) -> FSEL(t, x, y)",
    "fpr: G_SITOFP(x) -> ITOF(x)",     "gpr: G_FPTOSI(x) -> FTOI(x)",
    "fpr: G_LOAD/32(address(p, c, 12)) -> FLW(p, c)",
    "fpr: G_STORE/32(x, address(p, c, 12)) -> FSW(x, p, c)",

    "G_BR(to) -> J(to)",
    "G_BRCOND(G_ICMP(slt, x, y), to) -> BLT(x, y, to)",
    "G_BRCOND(t, to) -> BNZ(t, to)",
};

/* Where an opcode has two, the first is the usual one. */
static const struct { gisel_opcode opcode; const char *banks; } mappings[] = {
    {G_FADD, "float"}, {G_FSUB, "float"}, {G_FMUL, "float"}, {G_FDIV, "float"}, {G_FCONSTANT, "float"},
    {G_SITOFP, "float int"}, {G_FPTOSI, "int float"},
    {G_LOAD, "int"},   {G_LOAD, "float int /32"},
    {G_STORE, "int"},  {G_STORE, "float int /32"},
    {G_AND, "int"},    {G_AND, "float"},
    {G_XOR, "int"},    {G_XOR, "float"},
    {G_PHI, "int"},    {G_PHI, "float"},
    {G_SELECT, "int"}, {G_SELECT, "float int float"},
};
// clang-format on

/* A constant that does not fit LI takes arithmetic that no pattern can do: its upper 20 bits, then the rest.
 */
static bool select_large_constant(void *user, gisel_instruction *constant)
{
    (void)user;
    gisel_block *block = gisel_instruction_block(constant);
    gisel_function *function = gisel_block_function(block);
    int64_t value = gisel_instruction_operand(constant, 1).number;
    if (value >= -2048 && value < 2048)
        return false;
    int64_t low = ((value & 0xfff) ^ 0x800) - 0x800;
    gisel_register high = gisel_register_create(function, GISEL_NO_TYPE);
    gisel_register_constrain(function, high, "gpr");
    gisel_operand upper[] = {{GISEL_OPERAND_DEF, high},
                             {GISEL_OPERAND_IMMEDIATE, .number = (uint32_t)(value - low) >> 12}};
    gisel_operand sum[] = {gisel_instruction_operand(constant, 0),
                           {GISEL_OPERAND_USE, high},
                           {GISEL_OPERAND_IMMEDIATE, .number = low}};
    return gisel_instruction_insert(block, constant, gisel_opcode_named(function, "LUI"), upper, COUNT(upper),
                                    NULL) &&
           gisel_instruction_insert(block, constant, gisel_opcode_named(function, "ADDI"), sum, COUNT(sum),
                                    NULL);
}

gisel_target *duo_create(gisel_context *context)
{
    gisel_target *duo = gisel_target_create(context, "duo", "e-p:32:32-i64:64-n32-S64");
    gisel_target_add_class(duo, "gpr", "int", 32, "zero x1 x2 x3 x4 x5 x6 x7 x8 x9 x10 x11 x12 x13 sp ra");
    gisel_target_add_class(duo, "fpr", "float", 32, "f0 f1 f2 f3 f4 f5 f6 f7");
    for (size_t i = 0; i < COUNT(instructions); i++)
        gisel_target_add_instruction(duo, instructions[i]);

    gisel_convention calls = {
        sizeof calls,   .arguments = "x1 x2 x3 x4", .results = "x1 x2", .stack_pointer = "sp",
        .call = "CALL", .indirect_call = "CALLR",   .ret = "RET"};
    gisel_target_set_convention(duo, &calls);
    gisel_target_set_rules(duo, duo_define_rules, NULL);

    for (size_t i = 0; i < COUNT(mappings); i++)
        gisel_target_add_mapping(duo, mappings[i].opcode, mappings[i].banks, 1);
    gisel_target_set_copy_cost(duo, "int", "float", 3);
    gisel_target_set_copy_cost(duo, "float", "int", 3);

    for (size_t i = 0; i < COUNT(patterns); i++)
        gisel_target_add_pattern(duo, patterns[i]);
    gisel_target_add_selector(duo, G_CONSTANT, select_large_constant, NULL);
    return duo;
}
