/* Puts a question to the caller's solver. */
#include "rulecheck/prove/prover.h"

static Text first_line(const char *reply)
{
    Text line = {reply, strcspn(reply, "\r\n")};
    return line.length ? line : TEXT("it printed no answer");
}

static SolverAnswer run_solver(Prover *prover, Smt *smt, Bits goal, Text claim, const char *suffix,
                               const char **reply)
{
    const gisel_proof *proof = &prover->proof;
    const char *type = proof->type_name;
    Text name = arena_format(smt->domain.arena, "%s-%s%s%u%s", proof->name, type, *type ? "-" : "",
                             ++prover->script_count, suffix);
    Buffer script = buffer_make(prover->context);
    put_format(&script, "; unsat means that %.*s.%s\n", TEXT_FORMAT(claim),
               *suffix ? " Products and quotients are left open, so sat means nothing." : "");
    smt_write_script(smt, goal, &script);
    const char *text = buffer_string(&script);
    *reply = prover->context->failed ? NULL : prover->options.solve(prover->options.user, name.data, text);
    buffer_release(&script);
    SolverAnswer answer = smt_read_answer(*reply);
    if (answer == SOLVER_FAILED && *reply)
        fail(prover->context, NOWHERE, "the solver failed on %s%s%s: %.*s", proof->name, *type ? " " : "",
             type, TEXT_FORMAT(first_line(*reply)));
    return answer;
}

SolverAnswer solve(Prover *prover, Smt *smt, Bits goal, Text claim, const char **model)
{
    if (!prover->options.solve || prover->is_solver_stuck || prover->context->failed)
        return SOLVER_FAILED;
    if (smt_is_number(smt, goal, 0))
        return SOLVER_UNSAT;
    Bits abstract = smt_abstract_arithmetic(smt, goal);
    if (abstract.bits && run_solver(prover, smt, abstract, claim, "-abstract", model) == SOLVER_UNSAT)
        return SOLVER_UNSAT;
    SolverAnswer answer = run_solver(prover, smt, goal, claim, "", model);
    prover->is_solver_stuck = answer == SOLVER_GAVE_UP;
    return answer;
}
