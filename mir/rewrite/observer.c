/* Records a function's changes during a lookup, also in the passes that have no worklist. */
#include "mir/rewrite/observer.h"

void report_lookup_begin(RewriteObserver *observer, RuleLookup lookup)
{
    Function *function = lookup.function;
    lookup.first_change = function->changes.count;
    lookup.was_recording = function->records_changes;
    function->records_changes = true;
    observer->lookup = lookup;
    observer->begin(observer);
}

void report_lookup_end(RewriteObserver *observer, const void *rule)
{
    Function *function = observer->lookup.function;
    if (!function)
        return;
    observer->end(observer, rule);
    function->records_changes = observer->lookup.was_recording;
    if (!function->records_changes)
        function_forget_changes(function);
    observer->lookup.function = NULL;
}
