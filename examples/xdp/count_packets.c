/* Builds an XDP program that counts IPv4 packets by their protocol, loads it with libbpf, runs it on a few
 * packets in memory, and reads the counts. Nothing is attached to a network device.
 *
 *     count-packets           loads and runs it; the status is 77 where that is not permitted
 *     count-packets FILE      only writes the object
 */
#include <gisel/gisel.h>

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SKIPPED = 77, PROTOCOL_COUNT = 256 };

typedef struct __attribute__((packed)) Headers {
    struct ethhdr ethernet;
    struct iphdr ip;
} Headers;

/* ---- The program ---- */

static gisel_ir_value *offset_by(gisel_ir *ir, gisel_ir_value *pointer, size_t offset)
{
    gisel_ir_value *index = gisel_ir_int(ir, gisel_ir_int_type(ir, 64), (int64_t)offset);
    return gisel_ir_getelementptr(ir, gisel_ir_int_type(ir, 8), pointer, &index, 1);
}

static gisel_ir_value *load_at(gisel_ir *ir, unsigned bits, gisel_ir_value *pointer, size_t offset)
{
    return gisel_ir_load(ir, gisel_ir_int_type(ir, bits), offset_by(ir, pointer, offset));
}

/* The context has the packet's ends as 32-bit fields, which the kernel turns into pointers. */
static gisel_ir_value *packet_pointer(gisel_ir *ir, gisel_ir_value *context, size_t offset)
{
    gisel_ir_value *field = load_at(ir, 32, context, offset);
    field = gisel_ir_cast(ir, GISEL_G_ZEXT, field, gisel_ir_int_type(ir, 64));
    return gisel_ir_cast(ir, GISEL_G_INTTOPTR, field, gisel_ir_pointer_type(ir, 0));
}

/* Goes on in a new block if the condition holds, and otherwise leaves. */
static void require(gisel_ir *ir, gisel_ir_value *function, gisel_ir_value *condition, gisel_ir_block *leave)
{
    gisel_ir_block *next = gisel_ir_block_create(ir, function, NULL);
    gisel_ir_br_if(ir, condition, next, leave);
    gisel_ir_enter(ir, next);
}

static void build_program(gisel_ir *ir)
{
    gisel_ir_type *i16 = gisel_ir_int_type(ir, 16), *i32 = gisel_ir_int_type(ir, 32);
    gisel_ir_type *i64 = gisel_ir_int_type(ir, 64), *pointer = gisel_ir_pointer_type(ir, 0);
    gisel_bpf_set_license(ir, "Dual BSD/GPL");
    gisel_bpf_map_options options = {sizeof options, .type = BPF_MAP_TYPE_ARRAY,
                                     .max_entries = PROTOCOL_COUNT, .key = i32, .value = i64};
    gisel_ir_value *counts = gisel_bpf_map(ir, "counts", &options);

    gisel_ir_value *function = gisel_bpf_function(ir, "int count_packets(struct xdp_md *context)", "xdp");
    gisel_ir_value *context = gisel_ir_parameter(ir, function, 0);
    gisel_ir_enter(ir, gisel_ir_block_create(ir, function, "entry"));
    gisel_ir_block *pass = gisel_ir_block_create(ir, function, "pass");

    /* The verifier lets the program read only what it has compared with the end. */
    gisel_ir_value *packet = packet_pointer(ir, context, offsetof(struct xdp_md, data));
    gisel_ir_value *end = packet_pointer(ir, context, offsetof(struct xdp_md, data_end));
    require(ir, function, gisel_ir_compare(ir, GISEL_ICMP_ULE, offset_by(ir, packet, sizeof(Headers)), end),
            pass);

    gisel_ir_value *kind = load_at(ir, 16, packet, offsetof(Headers, ethernet.h_proto));
    require(ir, function,
            gisel_ir_compare(ir, GISEL_ICMP_EQ, kind, gisel_ir_int(ir, i16, __cpu_to_be16(ETH_P_IP))), pass);

    gisel_ir_value *protocol = load_at(ir, 8, packet, offsetof(Headers, ip.protocol));
    gisel_ir_value *key = gisel_ir_alloca(ir, i32, NULL);
    gisel_ir_store(ir, gisel_ir_cast(ir, GISEL_G_ZEXT, protocol, i32), key);
    gisel_ir_value *count =
        gisel_bpf_call_helper(ir, BPF_FUNC_map_lookup_elem, pointer, (gisel_ir_value *[]){counts, key}, 2);
    require(ir, function, gisel_ir_compare(ir, GISEL_ICMP_NE, count, gisel_ir_zero(ir, pointer)), pass);

    gisel_ir_value *update = gisel_ir_atomicrmw(ir, GISEL_G_ATOMICRMW_ADD, count, gisel_ir_int(ir, i64, 1));
    gisel_ir_set_ordering(ir, update, GISEL_IR_MONOTONIC);
    gisel_ir_br(ir, pass);

    gisel_ir_enter(ir, pass);
    gisel_ir_ret(ir, gisel_ir_int(ir, i32, XDP_PASS));
}

static bool write_to_file(void *file, const void *bytes, size_t count)
{
    return fwrite(bytes, 1, count, file) == count;
}

/* Writes the object, and closes the file. */
static bool compile(FILE *file)
{
    gisel_context *context = gisel_context_create(NULL);
    if (!context)
        return false;
    gisel_module_options options = {sizeof options,
                                    __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "bpfeb" : "bpfel"};
    gisel_ir *ir = gisel_ir_create(context, "count_packets", &options);
    build_program(ir);
    gisel_module *module = gisel_ir_to_module(ir);
    gisel_pipeline *pipeline = module ? gisel_pipeline_create(context, NULL) : NULL;
    gisel_output output = {sizeof output, GISEL_FORMAT_ELF, write_to_file, file};
    bool is_compiled = pipeline && gisel_pipeline_stream(pipeline, module, &output);
    if (!is_compiled)
        (void)fprintf(stderr, "%s\n", gisel_context_error(context));
    gisel_pipeline_destroy(pipeline);
    gisel_module_destroy(module);
    gisel_ir_destroy(ir);
    gisel_context_destroy(context);
    return fclose(file) == 0 && is_compiled;
}

/* ---- The kernel ---- */

static int complain(const char *what)
{
    perror(what);
    return EXIT_FAILURE;
}

/* Asked with a program that no verifier refuses, so that a refusal of the real one is a failure. */
static bool may_load(void)
{
    const struct bpf_insn nothing[] = {{.code = BPF_ALU64 | BPF_MOV | BPF_K}, {.code = BPF_JMP | BPF_EXIT}};
    int program = bpf_prog_load(BPF_PROG_TYPE_XDP, NULL, "GPL", nothing, 2, NULL);
    if (program < 0)
        (void)fprintf(stderr, "this process may not load BPF programs (%s); that takes root\n",
                      strerror(errno));
    return program >= 0 && close(program) == 0;
}

static bool run_on_packet(int program, uint16_t kind, uint8_t protocol, uint32_t size, int times)
{
    Headers packet = {.ethernet.h_proto = __cpu_to_be16(kind),
                      .ip = {.version = 4, .ihl = 5, .protocol = protocol}};
    struct bpf_test_run_opts run = {sizeof run, .data_in = &packet, .data_size_in = size, .repeat = times};
    return bpf_prog_test_run_opts(program, &run) == 0 && run.retval == XDP_PASS;
}

static int load_and_run(struct bpf_object *object)
{
    if (!object || bpf_object__load(object) != 0)
        return complain("cannot load the program");
    int program = bpf_program__fd(bpf_object__find_program_by_name(object, "count_packets"));
    /* The last two do not count: one is no IPv4, and one is cut short. */
    if (!run_on_packet(program, ETH_P_IP, IPPROTO_TCP, sizeof(Headers), 3) ||
        !run_on_packet(program, ETH_P_IP, IPPROTO_UDP, sizeof(Headers), 2) ||
        !run_on_packet(program, ETH_P_ARP, IPPROTO_TCP, sizeof(Headers), 1) ||
        !run_on_packet(program, ETH_P_IP, IPPROTO_TCP, sizeof(Headers) - 1, 1))
        return complain("cannot run the program");
    int counts = bpf_object__find_map_fd_by_name(object, "counts");
    for (uint32_t protocol = 0; protocol < PROTOCOL_COUNT; protocol++) {
        unsigned long long count;
        if (bpf_map_lookup_elem(counts, &protocol, &count) != 0)
            return complain("cannot read the map");
        if (count)
            printf("protocol %u: %llu packets\n", protocol, count);
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *file = argc > 1 ? fopen(argv[1], "wb") : open_memstream(&bytes, &size);
    if (!file)
        return complain("cannot write the object");
    int status = compile(file) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (status == EXIT_SUCCESS && argc == 1 && !may_load()) {
        status = SKIPPED;
    } else if (status == EXIT_SUCCESS && argc == 1) {
        struct bpf_object *object = bpf_object__open_mem(bytes, size, NULL);
        status = load_and_run(object);
        bpf_object__close(object);
    }
    free(bytes);
    return status;
}
