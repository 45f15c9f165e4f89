/* Places a module's symbols and labels in the interpreter's address space, and loads its variables. */
#include "exec/interpreter/image.h"

#include "support/limits.h"

typedef struct PlacedLabel {
    Label label;
    uint64_t address;
} PlacedLabel;

static uint64_t start_after(uint64_t end, const Symbol *symbol)
{
    return round_up(end + OBJECT_GAP, MAX(symbol->alignment, OBJECT_GAP));
}

static uint64_t size_of(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE ? symbol->size : 0;
}

/* Fits the map of a 16-bit address space to the module. The variables get what they need, plus LATER_SYMBOLS
 * bytes for symbols that passes add. The heap gets a quarter of the rest, and locals the remainder. */
static void fit_to_variables(AddressMap *map, const Module *module)
{
    enum { LATER_SYMBOLS = 0x400, LEAST_REST = 0x1000 };
    uint64_t end = map->globals + LATER_SYMBOLS;
    for (uint32_t i = 0; i < module->symbols.count && end < map->locals_end; i++)
        end = start_after(end, module->symbols.items[i]) +
              MIN(size_of(module->symbols.items[i]), map->locals_end);
    map->heap = (uint32_t)round_up(MIN(end, map->locals_end - LEAST_REST), PAGE_BYTES);
    map->heap_end = map->locals =
        map->heap + (uint32_t)round_up((map->locals_end - map->heap) / 4, PAGE_BYTES);
}

Image image_make(Module *module)
{
    uint32_t bits = type_bits(module_pointer_type(module));
    Image image = {.arena = arena_make(module->context), .module = module, .map = address_map_for(bits)};
    AddressMap *fitted = bits < 32 ? arena_duplicate(&image.arena, image.map, sizeof *image.map) : NULL;
    if (fitted) {
        fit_to_variables(fitted, module);
        image.map = fitted;
    }
    image.end = image.map->globals;
    return image;
}

bool image_place_symbols(Image *image)
{
    const Module *module = image->module;
    while (image->starts.count < module->symbols.count) {
        const Symbol *symbol = module->symbols.items[image->starts.count];
        uint64_t start = start_after(image->end, symbol), size = size_of(symbol);
        if (size > LIMIT_RUN_OBJECT_BYTES || start + size > image->map->heap ||
            !ARRAY_PUSH(&image->arena, image->starts, start))
            return false;
        image->end = start + size;
    }
    return true;
}

uint64_t image_symbol_address(Image *image, const Symbol *symbol)
{
    uint64_t offset = 0;
    for (unsigned depth = 0; symbol && symbol->kind == SYMBOL_ALIAS && depth < LIMIT_NESTING; depth++) {
        const Relocation *target = symbol->relocations.count ? symbol->relocations.items : NULL;
        offset += target ? (uint64_t)target->addend : 0;
        symbol = target ? target->plus.symbol : NULL;
    }
    if (!symbol || symbol->linkage == LINKAGE_EXTERN_WEAK || symbol->index >= image->starts.count)
        return offset;
    return image->starts.items[symbol->index] + offset;
}

uint64_t image_label_address(Image *image, Label label)
{
    if (!label.block.length || !label.symbol)
        return image_symbol_address(image, label.symbol);
    Buffer key = buffer_make(image->module->context);
    put_bytes(&key, &label.symbol->index, sizeof label.symbol->index);
    put_text(&key, label.block);
    PlacedLabel *placed = table_find(&image->labels_by_key, (Text){key.data, key.length});
    if (!placed && (placed = ARENA_NEW(&image->arena, PlacedLabel))) {
        Text kept = text_copy(&image->arena, (Text){key.data, key.length});
        placed->label = (Label){label.symbol, text_drop(kept, sizeof label.symbol->index)};
        placed->address = image->map->labels + (uint64_t)image->labels.count * CODE_SPACING;
        TableEntry *entry = table_insert(&image->arena, &image->labels_by_key, kept);
        if (entry && ARRAY_PUSH(&image->arena, image->labels, &placed->label))
            entry->value = placed;
    }
    buffer_release(&key);
    return placed ? placed->address : 0;
}

const Label *image_label_at(const Image *image, uint64_t address)
{
    uint64_t index = (address - image->map->labels) / CODE_SPACING;
    return address % CODE_SPACING == 0 && index < image->labels.count ? image->labels.items[index] : NULL;
}

/* The number of symbols that start at or before the address. */
static uint32_t count_symbols_up_to(const Image *image, uint64_t address)
{
    uint32_t low = 0, high = image->starts.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (image->starts.items[middle] <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Symbol *image_symbol_near(const Image *image, uint64_t address)
{
    uint32_t count = address < image->end + OBJECT_GAP ? count_symbols_up_to(image, address) : 0;
    return count ? image->module->symbols.items[count - 1] : NULL;
}

/* Writes the bytes of `plus - minus + addend` that fall in the page. `start` is the variable's address. */
static void load_relocation(Image *image, Page *page, uint64_t start, const Relocation *relocation)
{
    Overlap part = overlap(page, start + relocation->offset, relocation->size);
    if (!part.size)
        return;
    uint64_t value = image_label_address(image, relocation->plus) + (uint64_t)relocation->addend;
    value -= image_label_address(image, relocation->minus);
    for (size_t i = 0; i < part.size; i++) {
        uint64_t index = part.in_range + i;
        uint64_t significance = image->module->layout.is_big_endian ? relocation->size - 1 - index : index;
        page->now.bytes[part.in_page + i] = significance < 8 ? (uint8_t)(value >> 8 * significance) : 0;
    }
}

static void load_variable(Image *image, Page *page, const Symbol *symbol)
{
    uint64_t start = image->starts.items[symbol->index];
    Overlap whole = overlap(page, start, symbol->size);
    memset(page->now.bytes + whole.in_page, 0, whole.size);
    memset(page->rights + whole.in_page, symbol->is_constant ? MAY_READ : MAY_READ | MAY_WRITE, whole.size);
    for (uint32_t i = 0; i < symbol->runs.count; i++) {
        const DataRun *run = &symbol->runs.items[i];
        Overlap part = overlap(page, start + run->offset, run->size);
        if (part.size)
            memcpy(page->now.bytes + part.in_page, image->module->data.data + run->start + part.in_range,
                   part.size);
    }
    for (uint32_t i = 0; i < symbol->relocations.count; i++)
        load_relocation(image, page, start, &symbol->relocations.items[i]);
}

void image_fill_page(void *user, Page *page)
{
    Image *image = user;
    uint32_t first = MAX(count_symbols_up_to(image, page->address), 1) - 1;
    for (uint32_t i = first; i < image->starts.count && image->starts.items[i] < page->address + PAGE_BYTES;
         i++) {
        const Symbol *symbol = image->module->symbols.items[i];
        if (symbol->kind == SYMBOL_VARIABLE && symbol->is_defined && !symbol->has_unknown_data &&
            page->address < image->starts.items[i] + symbol->size)
            load_variable(image, page, symbol);
    }
}

void put_memory_fault(Buffer *out, const Image *image, Memory *memory)
{
    uint64_t address = memory->fault.address;
    put_refused_access(out, memory);
    const Symbol *symbol = image_symbol_near(image, address);
    if (!symbol) {
        put_missed_area(out, memory, address);
        return;
    }
    put_format(out, ", at offset %llu of @%.*s, which ",
               (unsigned long long)(address - image->starts.items[symbol->index]),
               TEXT_FORMAT(symbol->spelling));
    if (symbol->kind == SYMBOL_FUNCTION)
        put_string(out, "is a function");
    else if (!symbol->is_defined)
        put_string(out, "the module does not define");
    else if (symbol->has_unknown_data)
        put_string(out, "has an initializer that cannot be computed");
    else
        put_format(out, "has %llu bytes", (unsigned long long)symbol->size);
}
