/* Counts the steps for -opt-bisect-limit. Reports each step that runs, and the first that does not, as llc
 * does. */
#include "mir/bisect.h"

bool take_bisection_step(const Function *function, const char *kind, const char *name)
{
    Bisection *bisection = function->module->bisection;
    if (bisection->count > bisection->limit)
        return false;
    bool runs = ++bisection->count <= bisection->limit;
    Buffer note = buffer_make(function->context);
    put_format(&note, "BISECT: %srunning %s (%llu) %s on function (%.*s)", runs ? "" : "NOT ", kind,
               (unsigned long long)bisection->count, name, TEXT_FORMAT(function->symbol->spelling));
    report(function->context, GISEL_NOTE, NOWHERE, buffer_string(&note));
    buffer_release(&note);
    return runs;
}
