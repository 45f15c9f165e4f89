#include "irtranslator/translator.h"

Register value_from_word(Translator *t, Type type, Register word)
{
    Builder *b = &t->builder;
    return build_reinterpret(b, type, build_resize(b, G_ANYEXT, scalar_type(type_bits(type)), word));
}

void translate_assembly(Translator *t, const IrValue *call, Register *results)
{
    (void)call;
    (void)results;
    REFUSE(t, "inline assembly is not supported");
}
