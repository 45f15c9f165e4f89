/* The default lowerings of integer opcodes. */
#include "targets/derived_rules.h"

void define_derived_rules(Rules *rules, Type smallest, Type largest)
{
    /* These lowerings work equally well in any width. */
    RuleSet *set = gisel_rules_for(rules, G_SCMP, G_UCMP, G_ABDS, G_ABDU, G_FSHL, G_FSHR, G_ROTL, G_ROTR,
                                   G_UADDSAT, G_USUBSAT, G_USHLSAT, G_SSHLSAT, G_TRUNC_SSAT_S, G_TRUNC_SSAT_U,
                                   G_TRUNC_USAT_U, G_SMULFIX, G_UMULFIX, G_SMULFIXSAT, G_UMULFIXSAT,
                                   G_SDIVFIX, G_UDIVFIX, G_SDIVFIXSAT, G_UDIVFIXSAT, G_PTRMASK);
    gisel_scalarize(set, 0);
    gisel_lower(set);

    /* Widened first, so that the value chosen is the extended one that was compared. */
    set = gisel_rules_for(rules, G_SMIN, G_SMAX, G_UMIN, G_UMAX);
    gisel_scalarize(set, 0);
    gisel_min_scalar(set, 0, smallest);
    gisel_lower(set);

    /* These lowerings are cheaper once the type fits a register. */
    set =
        gisel_rules_for(rules, G_ABS, G_SAVGFLOOR, G_SAVGCEIL, G_UAVGFLOOR, G_UAVGCEIL, G_SADDSAT, G_SSUBSAT,
                        G_SADDO, G_SSUBO, G_SADDE, G_SSUBE, G_UMULO, G_SMULO, G_SBFX, G_UBFX, G_BITREVERSE);
    FIT_TO_REGISTERS(set, 0, smallest, largest);
    gisel_lower(set);

    /* Every built-in target multiplies and divides in 64 bits, itself or by a library call. */
    set = gisel_rules_for(rules, G_UMULH, G_SMULH, G_UDIVREM, G_SDIVREM);
    FIT_TO_REGISTERS(set, 0, smallest, s64);
    gisel_lower(set);

    gisel_lower(gisel_rules_for(rules, G_MERGE_VALUES, G_UNMERGE_VALUES, G_EXTRACT, G_INSERT, G_INDEXED_LOAD,
                                G_INDEXED_SEXTLOAD, G_INDEXED_ZEXTLOAD, G_INDEXED_STORE));
}
