/* Reads the sections `features` and `cpus`, and the sections that set single members of a struct:
 * `properties`, `convention`, `constraints`, `frame`, `codegen` and `output`. */
#include "targets/description/reader.h"

/* The limit on features. Those that get no bit in a FeatureSet can be tested only by legalization rules. */
enum { MOST_FEATURES = 4096 };

int64_t read_number(Description *d, const Field *field, int64_t least, int64_t most)
{
    const OperandField *named = field->kind == FIELD_SCALAR ? find_field(&d->target, field->text) : NULL;
    int64_t value = named ? named->range.bits : least; /* The name of a field stands for its width. */
    if (!named && !parse_constant(&d->names, text_of_field(d, field), &value))
        return least;
    if (value >= least && value <= most)
        return value;
    fail(d->context, value_location(d, field), "expected a number from %lld to %lld", (long long)least,
         (long long)most);
    return least;
}

bool read_truth(Description *d, const Field *field)
{
    if (!text_is(field->text, "true") && !text_is(field->text, "false"))
        fail(d->context, value_location(d, field), "expected true or false");
    return text_is(field->text, "true");
}

/* ---- Features ---- */

FeatureTest read_feature_test(Description *d, const Field *when)
{
    FeatureTest test = {0};
    if (when)
        for (Scanner scanner = scan_field(d, when); !scanner_at_end(&scanner); scanner_accept(&scanner, ","))
            scan_feature(&scanner, &d->target, &test);
    return test;
}

/* The features of a list, and all that those imply. */
static FeatureSet read_feature_set(Description *d, const Field *list)
{
    FeatureSet features = 0;
    for (Scanner scanner = scan_field(d, list); !scanner_at_end(&scanner); scanner_accept(&scanner, ",")) {
        const FeatureName *feature = find_feature(&d->target, scanner_peek_name(&scanner, "-."));
        if (feature) {
            features |= feature->implied;
            scanner_skip(&scanner, strlen(feature->name));
        } else if (scan_feature(&scanner, &d->target, &(FeatureTest){0})) {
            fail(d->context, value_location(d, list),
                 "expected the names of features or cpus, without + or -");
        }
    }
    return features;
}

static void add_feature(Description *d, const Field *entry, FeatureName feature, bool needs_bit)
{
    FeatureSet taken = OPTION_FEATURES;
    for (uint32_t i = 0; i < d->target.features.count; i++)
        taken |= d->target.features.items[i].bit;
    Text letters =
        text_drop(entry->key, strspn(entry->key.data, "0123456789")); /* LLVM has the feature 64bit. */
    if (!is_plain_name(letters) || letters.data[0] == '-')
        fail(d->context, key_location(d, entry), "expected the name of a feature");
    if (d->target.features.count == MOST_FEATURES)
        fail(d->context, key_location(d, entry), "a target has at most %d features", MOST_FEATURES);
    feature.name = entry->key.data;
    /* The lowest bit that is not taken, or 0 if all are. */
    feature.bit = needs_bit ? ~taken & (taken + 1) : 0;
    feature.implied |= feature.bit;
    APPEND(d, d->target.features, feature);
}

/* A file may change the default of a feature that it inherits. */
void read_feature(Description *d, const Field *entry)
{
    static const char *const keys[] = {"default", "implies", NULL};
    bool is_map = entry->kind == FIELD_MAP && expect_map(d, entry, "key of a feature", keys);
    const Field *truth = is_map ? required_key(d, entry, "default") : entry;
    const Field *implies = is_map ? field_find(entry, TEXT("implies")) : NULL;
    FeatureName *known = (FeatureName *)find_feature(&d->target, entry->key);
    bool is_repeated = false;
    for (uint32_t i = d->entries.count; known && i-- && d->entries.items[i].layer == d->layer;)
        is_repeated |= text_equal(d->entries.items[i].field->key, entry->key);
    if (is_repeated || (known && known->is_cpu))
        fail(d->context, key_location(d, entry), "there is a feature named '%s' already", entry->key.data);
    if (!text_is(truth->text, "true") && !text_is(truth->text, "false"))
        fail(d->context, value_location(d, truth),
             "expected true or false: whether the feature is on by default");
    FeatureName feature = {.implied = implies ? read_feature_set(d, implies) : 0,
                           .is_default = text_is(truth->text, "true")};
    if (!known)
        add_feature(d, entry, feature, true);
    else if (grow_table(d, &d->target.features.items, d->target.features.count, sizeof feature))
        ((FeatureName *)find_feature(&d->target, entry->key))->is_default = feature.is_default;
}

/* A cpu that lists nothing is a baseline, which every cpu has. */
void read_cpu(Description *d, const Field *entry)
{
    if (find_feature(&d->target, entry->key))
        fail(d->context, key_location(d, entry), "there is a feature named '%s' already", entry->key.data);
    FeatureName cpu = {.implied = read_feature_set(d, entry), .is_cpu = true};
    add_feature(d, entry, cpu, entry->first || entry->text.length);
}

/* ---- Settings ---- */

static uint64_t read_name_of(Description *d, const Field *field, ValueKind kind)
{
    Scanner scanner = scan_field(d, field);
    uint64_t value = kind == VALUE_REGISTER      ? scan_physical_register(&scanner, &d->target)
                     : kind == VALUE_TARGET_FLAG ? scan_modifier(&scanner, &d->target, false)
                     : kind == VALUE_CLASS       ? scan_class(&scanner, &d->target)
                                                 : scan_opcode(&scanner, &d->names);
    if (scanner_finish(&scanner) && kind == VALUE_OPCODE &&
        (value < FIRST_TARGET_OPCODE || !target_opcode(&d->target, (Opcode)value)->signature))
        fail(d->context, value_location(d, field), "expected an instruction of the target");
    return value;
}

static uint64_t read_integer(Description *d, const Field *field, const Member *member)
{
    int64_t most = (int64_t)low_mask(MIN(8U * member->size, 63));
    switch (member->kind) {
    case VALUE_NUMBER: return (uint64_t)read_number(d, field, 0, most);
    case VALUE_SIGNED: return (uint64_t)read_number(d, field, INT64_MIN, most);
    case VALUE_TRUTH: return read_truth(d, field);
    case VALUE_FEATURES: return read_feature_set(d, field);
    case VALUE_ALIGNMENT: {
        uint64_t value = (uint64_t)read_number(d, field, 1, MIN(most, 4096));
        if (!is_power_of_two(value))
            fail(d->context, value_location(d, field), "expected a power of two");
        return value;
    }
    case VALUE_CHARACTER:
        if (field->text.length != 1)
            return fail(d->context, value_location(d, field), "expected one character");
        return (uint8_t)field->text.data[0];
    default: return read_name_of(d, field, member->kind);
    }
}

/* For the build, a member that is a hook holds the address of the Hook, whose name the printer writes. */
static void store_hook(const Description *d, const Hook *hook, void *place)
{
    if (d->is_for_build)
        memcpy(place, (const void *)&hook, sizeof(const Hook *));
    else if (hook->data)
        memcpy(place, (const void *)&hook->data, sizeof hook->data);
    else
        memcpy(place, (const void *)&hook->function, sizeof hook->function);
}

static void read_value(Description *d, const Field *field, const Member *member, void *place)
{
    if (member->members == test_members) {
        *(FeatureTest *)place = read_feature_test(d, field);
    } else if (member->kind == VALUE_STRUCT) {
        if (field->kind != FIELD_MAP)
            fail(d->context, value_location(d, field), "expected a map with keys such as '%s'",
                 member->members->name);
        FOR_EACH_FIELD (key, field)
            read_setting(d, key, member->members, place);
    } else if (member->kind == VALUE_STRING) {
        *(const char **)place = text_of_field(d, field)->text.data;
    } else if (member->kind == VALUE_FUNCTION || member->kind == VALUE_OBJECT) {
        const Hook *hook = read_hook(d, field, member->name, member->kind == VALUE_OBJECT);
        if (hook)
            store_hook(d, hook, place);
    } else {
        store_integer(place, member->size, read_integer(d, field, member));
    }
}

static void read_table(Description *d, const Field *field, const Member *member, void *place)
{
    TABLE(void) table = {0};
    if (member->kind == VALUE_REGISTER) {
        RegisterList registers = read_registers(d, field);
        table.items = registers.items;
        table.count = registers.count;
    } else if (field->kind != FIELD_LIST) {
        fail(d->context, value_location(d, field), "expected a list");
    } else {
        FOR_EACH_FIELD (item, field)
            table.count++;
        char *next = arena_allocate_zeroed(d->arena, table.count, member->size);
        table.items = next;
        for (const Field *item = field->first; item && next; item = item->next, next += member->size)
            read_value(d, item, member, next);
    }
    memcpy(place, &table, sizeof table);
}

void read_setting(Description *d, const Field *entry, const Member *members, void *owner)
{
    Nearest nearest = {entry->key};
    for (const Member *member = members; member->name && !d->context->failed; member++) {
        if (!member->is_setting)
            continue;
        if (text_is(entry->key, member->name)) {
            (member->multiplicity == IN_TABLE ? read_table : read_value)(d, entry, member,
                                                                         (char *)owner + member->offset);
            return;
        }
        nearest_offer(&nearest, text_of(member->name));
    }
    fail_unknown(d->context, key_location(d, entry), "setting", &nearest);
}

void read_property(Description *d, const Field *entry)
{
    read_setting(d, entry, target_members, &d->target);
}

void read_convention(Description *d, const Field *entry)
{
    d->target.convention = &d->convention;
    read_setting(d, entry, convention_members, &d->convention);
}

void read_constraint(Description *d, const Field *entry)
{
    read_setting(d, entry, constraint_members, &d->letters);
}

void read_frame(Description *d, const Field *entry)
{
    d->target.codegen = &d->codegen;
    read_setting(d, entry, frame_members, &d->codegen.frame);
}

void read_codegen(Description *d, const Field *entry)
{
    d->target.codegen = &d->codegen;
    read_setting(d, entry, codegen_members, &d->codegen);
}

void read_output(Description *d, const Field *entry)
{
    d->target.mc = &d->mc;
    read_setting(d, entry, mc_members, &d->mc);
}
