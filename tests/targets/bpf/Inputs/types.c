/* A program with every kind of BTF entry and of CO-RE relocation. */
#define SECTION(name) __attribute__((section(name), used))
#define TAG(text) __attribute__((btf_decl_tag(text)))
#define POINTS_TO(text) __attribute__((btf_type_tag(text)))
#define NUMBER(name, value) int (*name)[value]

typedef unsigned long long u64;
typedef int TAG("typedef") tagged_int;
enum small { BELOW = -1, ABOVE = 7 };
enum wide : unsigned long long { HUGE = 0xfedcba9876543210 };
enum tiny : unsigned char { ONE = 1 };
struct never_defined;
union never_defined_either;
struct only_pointed_to {
    int hidden;
};
struct pointed_to_once {
    int hidden;
};
struct pointed_to_twice {
    int shown;
};
struct tagged_pointee {
    int shown;
};
struct in_array {
    int shown;
};
struct in_prototype {
    int shown;
};

struct TAG("struct") everything {
    _Bool truth;
    signed char tiny_number TAG("member");
    unsigned low : 3, : 0, high : 17;
    int negative : 5;
    __int128 vast;
    float single;
    double twice;
    _Atomic long counter;
    volatile const tagged_int qualified;
    char grid[2][3][4];
    enum small small;
    enum wide wide;
    enum tiny tiny;
    union {
        int either;
        struct {
            short first, second;
        };
    };
    struct everything *restrict next;
    struct never_defined *unknown;
    union never_defined_either *unknown_too;
    struct only_pointed_to *one, *other;
    const struct pointed_to_once *once;
    const struct pointed_to_twice *left, *right;
    struct tagged_pointee POINTS_TO("inner") POINTS_TO("outer") * tagged;
    struct in_array *table[2];
    long (*callback)(struct in_prototype *, ...);
    char rest[];
} __attribute__((preserve_access_index));

struct key {
    int id;
};
struct inner_value {
    u64 bytes;
};
struct inner {
    NUMBER(type, 2);
    NUMBER(max_entries, 1);
    int *key;
    struct inner_value *value;
};
struct {
    NUMBER(type, 13);
    NUMBER(max_entries, 4);
    struct key *key;
    struct inner *values[];
} outer SECTION(".maps");

int zeroed TAG("variable"), given = 4;
const volatile u64 setting = 9;
static short hidden[3] SECTION(".data.mine");
__attribute__((weak)) int optional;
extern unsigned CONFIG_HZ __attribute__((section(".kconfig")));
extern const void bpf_prog_active __attribute__((section(".ksyms"), weak));
extern void bpf_rcu_read_lock(void) __attribute__((section(".ksyms")));
extern int from_another_object(int number TAG("extern parameter"));
char licence[] SECTION("license") = "GPL";

static __attribute__((noinline)) int TAG("function") scale(int number TAG("parameter"))
{
    static int calls;
    return number * ++calls * CONFIG_HZ;
}

SECTION("tc") int probe(struct everything *all)
{
    volatile u64 *out = (u64 *)all->next;
    bpf_rcu_read_lock();
    all->grid[1][2][3] = all->second;
    *out = __builtin_preserve_field_info(all->high, 1);
    *out = __builtin_preserve_field_info(all->high, 2);
    *out = __builtin_preserve_field_info(all->negative, 3);
    *out = *out << __builtin_preserve_field_info(all->high, 4) >> __builtin_preserve_field_info(all->high, 5);
    *out = __builtin_btf_type_id(*(struct key *)0, 0);
    *out = __builtin_btf_type_id(*(struct key *)0, 1);
    *out = __builtin_preserve_type_info(*(struct key *)0, 0);
    *out = __builtin_preserve_type_info(*(struct key *)0, 1);
    *out = __builtin_preserve_type_info(*(struct key *)0, 2);
    *out = __builtin_preserve_enum_value(*(enum small *)BELOW, 0);
    *out = __builtin_preserve_enum_value(*(enum small *)BELOW, 1);
    *out = __builtin_preserve_enum_value(*(enum wide *)HUGE, 1);
    if (*out == 3)
        __builtin_trap();
    return scale(all->either) + from_another_object(given) + (long)&bpf_prog_active;
}
