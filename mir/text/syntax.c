/* The tables of YAML keys and flag names, and the rules that the MIR reader and printer must agree on. */
#include "mir/text/syntax.h"

/* A row has the key's name, and then its default value and role; a FLAG has the member of Function instead.
 */
#define T TEXT_INITIALIZER
#define KEPT(name, fallback) {T(name), T(fallback), KEY_KEPT, 0}
#define FLAG(name, member) {T(name), T("false"), KEY_FLAG, offsetof(Function, member)}
#define KEY(name, fallback, role) {T(name), T(fallback), role, 0}

// clang-format off
const YamlKey function_keys[] = {
    KEY ("name",                    "",      KEY_NAME),
    KEY ("alignment",               "1",     KEY_ALIGNMENT),
    FLAG("exposesReturnsTwice",     exposes_returns_twice),
    FLAG("legalized",               is_legalized),
    FLAG("regBankSelected",         has_banks),
    FLAG("selected",                is_selected),
    FLAG("failedISel",              has_failed_isel),
    FLAG("tracksRegLiveness",       tracks_liveness),
    KEPT("hasWinCFI",               "false"),
    KEY ("noPhis",                  "",      KEY_NO_PHIS),
    KEY ("isSSA",                   "",      KEY_IS_SSA),
    KEY ("noVRegs",                 "",      KEY_NO_VIRTUAL_REGISTERS),
    KEY ("hasFakeUses",             "",      KEY_HAS_FAKE_USES),
    KEPT("callsEHReturn",           "false"),
    KEPT("callsUnwindInit",         "false"),
    KEPT("hasEHContTarget",         "false"),
    KEPT("hasEHScopes",             "false"),
    KEPT("hasEHFunclets",           "false"),
    KEPT("isOutlined",              "false"),
    KEPT("debugInstrRef",           "false"),
    KEPT("failsVerification",       "false"),
    KEPT("tracksDebugUserValues",   "false"),
    KEY ("registers",               "[]",    KEY_REGISTERS),
    KEY ("liveins",                 "[]",    KEY_LIVE_INS),
    KEPT("calleeSavedRegisters",    ""),
    KEY ("frameInfo",               "",      KEY_FRAME),
    KEY ("fixedStack",              "[]",    KEY_FIXED_STACK),
    KEY ("stack",                   "[]",    KEY_STACK),
    KEPT("entry_values",            "[]"),
    KEY ("callSites",               "[]",    KEY_POSITION),
    KEPT("debugValueSubstitutions", "[]"),
    KEY ("constants",               "[]",    KEY_CONSTANTS),
    KEPT("machineFunctionInfo",     "{}"),
    KEY ("jumpTable",               "",      KEY_JUMP_TABLES),
    KEPT("machineMetadataNodes",    ""),
    KEY ("calledGlobals",           "",      KEY_POSITION),
    KEY ("body",                    "",      KEY_BODY),
    {{0}},
};

const YamlKey frame_keys[] = {
    FLAG("isFrameAddressTaken",           is_frame_address_taken),
    FLAG("isReturnAddressTaken",          is_return_address_taken),
    KEPT("hasStackMap",                   "false"),
    KEPT("hasPatchPoint",                 "false"),
    KEY ("stackSize",                     "0",     KEY_FRAME_SIZE),
    KEPT("offsetAdjustment",              "0"),
    KEY ("maxAlignment",                  "0",     KEY_LARGEST_ALIGNMENT),
    KEY ("adjustsStack",                  "false", KEY_ADJUSTS_STACK),
    FLAG("hasCalls",                      has_calls),
    KEY ("stackProtector",                "''",    KEY_STACK_PROTECTOR),
    KEPT("functionContext",               "''"),
    KEPT("maxCallFrameSize",              "4294967295"),
    KEPT("cvBytesOfCalleeSavedRegisters", "0"),
    KEPT("hasOpaqueSPAdjustment",         "false"),
    FLAG("hasVAStart",                    has_va_start),
    KEPT("hasMustTailInVarArgFunc",       "false"),
    FLAG("hasTailCall",                   has_tail_call),
    FLAG("isCalleeSavedInfoValid",        has_frame),
    KEPT("localFrameSize",                "0"),
    KEPT("savePoint",                     ""),
    KEPT("restorePoint",                  ""),
    {{0}},
};

const YamlKey object_keys[] = {
    KEPT("callee-saved-register", "''"),
    KEPT("callee-saved-restored", "true"),
    KEPT("local-offset",          ""),
    KEPT("debug-info-variable",   "''"),
    KEPT("debug-info-expression", "''"),
    KEPT("debug-info-location",   "''"),
    {{0}},
};

const FlagName instruction_flag_names[] = {
    {T("frame-setup"), FLAG_FRAME_SETUP},     {T("frame-destroy"), FLAG_FRAME_DESTROY},
    {T("nnan"), FLAG_NNAN},                   {T("ninf"), FLAG_NINF},
    {T("nsz"), FLAG_NSZ},                     {T("arcp"), FLAG_ARCP},
    {T("contract"), FLAG_CONTRACT},           {T("afn"), FLAG_AFN},
    {T("reassoc"), FLAG_REASSOC},             {T("nuw"), FLAG_NUW},
    {T("nsw"), FLAG_NSW},                     {T("exact"), FLAG_EXACT},
    {T("nofpexcept"), FLAG_NOFPEXCEPT},       {T("nomerge"), FLAG_NOMERGE},
    {T("unpredictable"), FLAG_UNPREDICTABLE}, {T("noconvergent"), FLAG_NOCONVERGENT},
    {T("nneg"), FLAG_NNEG},                   {T("disjoint"), FLAG_DISJOINT},
    {T("nusw"), FLAG_NUSW},                   {T("samesign"), FLAG_SAMESIGN},
    {T("inbounds"), FLAG_INBOUNDS},           {{0}},
};

const FlagName register_flag_names[] = {
    {T("implicit-def"), IS_IMPLICIT | IS_DEF}, {T("implicit"), IS_IMPLICIT},
    {T("def"), IS_DEF},                        {T("internal"), IS_INTERNAL},
    {T("dead"), IS_DEAD},                      {T("killed"), IS_KILLED},
    {T("undef"), IS_UNDEF},                    {T("early-clobber"), IS_EARLY_CLOBBER},
    {T("renamable"), IS_RENAMABLE},            {T("debug-use"), IS_DEBUG_USE},
    {{0}},
};

const FlagName access_flag_names[] = {
    {T("volatile"), ACCESS_VOLATILE},               {T("non-temporal"), ACCESS_NON_TEMPORAL},
    {T("dereferenceable"), ACCESS_DEREFERENCEABLE}, {T("invariant"), ACCESS_INVARIANT},
    {{0}},
};

const Text ordering_names[] = {
    [ORDERING_UNORDERED] = T("unordered"),     [ORDERING_MONOTONIC] = T("monotonic"),
    [ORDERING_ACQUIRE] = T("acquire"),         [ORDERING_RELEASE] = T("release"),
    [ORDERING_ACQUIRE_RELEASE] = T("acq_rel"), [ORDERING_SEQUENTIAL] = T("seq_cst"),
};
// clang-format on

_Static_assert(COUNT_OF(function_keys) <= MOST_KEYS, "read_keys indexes an array of MOST_KEYS by key");

bool is_subregister_position(Opcode opcode, uint32_t position)
{
    switch (opcode) {
    case EXTRACT_SUBREG: return position == 2;
    case INSERT_SUBREG:
    case SUBREG_TO_REG: return position == 3;
    case REG_SEQUENCE: return position && position % 2 == 0;
    default: return false;
    }
}

uint32_t uniform_probability(uint32_t count)
{
    return (uint32_t)((((uint64_t)1 << 31) + count / 2) / count);
}

uint32_t infer_successors(const Block *block, const Block **marks, Block **successors)
{
    uint32_t count = 0;
    bool falls_through = true;
    for (const Instruction *instruction = block->first; instruction; instruction = instruction->next) {
        if (instruction_is_phi(instruction) || instruction_is(instruction, DEBUG))
            continue;
        if (!instruction->is_bundled) /* Only the last instruction, or bundle, decides. */
            falls_through = true;
        if (instruction_is(instruction, BARRIER))
            falls_through = false;
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            const Operand *operand = &instruction->operands[i];
            if (operand->kind == OPERAND_BLOCK && marks[operand->block->id] != block) {
                marks[operand->block->id] = block;
                successors[count++] = operand->block;
            }
        }
    }
    if (falls_through && block->next && marks[block->next->id] != block)
        successors[count++] = block->next;
    return count;
}
