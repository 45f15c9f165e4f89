/* Duo: a made-up 32-bit machine with integer and floating-point registers. */
#ifndef DUO_H
#define DUO_H

#define GISEL_SHORT_NAMES
#include <gisel/gisel.h>

/* The caller destroys it. */
gisel_target *duo_create(gisel_context *context);
void duo_define_rules(void *user, gisel_rules *rules);

#endif
