// Plays the table on standard input, step for step as ../rust/src/lib.rs does, with no heap.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "lootrt.h"

enum { SEED = 2024, ROUNDS = 40, VARIABLES = 64, ROOM = 2048 };

static lootrt_error error;
static lootrt_rules rules;
static lootrt_rules_info about;
static lootrt_state state[LOOTRT_WORDS(VARIABLES)];
static lootrt_switches switches[LOOTRT_WORDS(1)];
static lootrt_drop dropped[ROOM];
static lootrt_property rolled[ROOM];
static lootrt_drops drops = {.drops = dropped, .room = ROOM, .properties = rolled, .property_room = ROOM};
static uint64_t digest;
static size_t drop_total, property_total;

static void check(lootrt_status status) {
    if (status != LOOTRT_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static void add(uint64_t word) {
    digest = (digest ^ word) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    digest ^= digest >> 29;
}

static void add_bytes(const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) add(((const uint8_t *)bytes)[i]);
}

static int64_t choose(const lootrt_variable_info *info, size_t position, uint64_t luck) {
    if (info->kind != LOOTRT_KIND_ENUM) {
        return info->least + (int64_t)(luck % ((uint64_t)info->most - (uint64_t)info->least + 1));
    }
    lootrt_variant_info variant;
    check(lootrt_variant_describe(&rules, LOOTRT_GROUP_INPUTS, position, luck % info->variants, &variant, &error));
    return variant.id;
}

static void vary(lootrt_inputs *inputs) {
    check(lootrt_inputs_init(inputs, LOOTRT_WORDS(VARIABLES), &rules, &error));
    for (size_t position = 0; position < about.inputs; position++) {
        lootrt_variable_info info;
        lootrt_input input;
        check(lootrt_variable_describe(&rules, LOOTRT_GROUP_INPUTS, position, &info, &error));
        check(lootrt_input_at(&rules, position, &input, &error));
        add(position);
        if (info.has_default && digest % 4 == 0) continue;
        check(lootrt_inputs_set(inputs, &input, choose(&info, position, digest >> 33), &error));
    }
}

static bool roll_twice(const lootrt_table *table, uint64_t position, uint64_t round) {
    lootrt_inputs inputs[LOOTRT_WORDS(VARIABLES)];
    lootrt_rng rng;
    vary(inputs);
    check(lootrt_rng_seed(&rng, SEED, (uint64_t[]){position, round}, 2, &error));
    for (int again = 0; again < 2; again++) {
        uint32_t flags = again ? LOOTRT_APPEND : 0;
        lootrt_status status = lootrt_roll_with(&rules, table, inputs, &rng, &drops, state, switches, flags, &error);
        if (status == LOOTRT_FORBIDDEN) return false;
        check(status);
        uint8_t saved[sizeof rng.saved];
        memcpy(saved, rng.saved, sizeof saved);
        check(lootrt_rng_restore(&rng, saved, sizeof saved, &error));
    }
    size_t next = 0;
    for (size_t i = 0; i < drops.count; i++) {
        add((uint64_t)dropped[i].item << 32 | dropped[i].count);
        for (; next < drops.property_count && rolled[next].drop == i; next++) {
            add(rolled[next].id);
            add((uint64_t)rolled[next].value);
        }
    }
    drop_total += drops.count;
    property_total += drops.property_count;
    add_bytes(rng.saved, sizeof rng.saved);
    return true;
}

static void flip_a_switch(const lootrt_table *table) {
    static uint32_t items[ROOM];
    size_t count;
    check(lootrt_switches_list(switches, items, ROOM, &count, &error));
    if (count > 0) {
        check(lootrt_switch_on(switches, items[0], &error));
    } else if (drops.count > 0) {
        check(lootrt_switch_off(switches, dropped[0].item, &error));
    }
    check(lootrt_table_can_drop(&rules, table, switches, items, ROOM, &count, &error));
    for (size_t i = 0; i < count; i++) add(items[i]);
}

static void save_and_restore(void) {
    uint8_t saved[4096];
    size_t length;
    check(lootrt_state_save(state, &rules, saved, sizeof saved, &length, &error));
    add_bytes(saved, length);
    check(lootrt_state_init(state, LOOTRT_WORDS(VARIABLES), &rules, &error));
    check(lootrt_state_restore(state, &rules, saved, length, NULL, 0, NULL, &error));
}

int main(void) {
    static uint8_t bytes[1 << 20];
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
#endif
    check(lootrt_rules_load(&rules, bytes, fread(bytes, 1, sizeof bytes, stdin), &error));
    check(lootrt_rules_describe(&rules, &about, &error));
    check(lootrt_state_init(state, LOOTRT_WORDS(VARIABLES), &rules, &error));
    check(lootrt_switches_init(switches, LOOTRT_WORDS(1), &error));
    for (size_t position = 0; position < about.tables; position++) {
        lootrt_table table;
        lootrt_table_info info;
        check(lootrt_table_at(&rules, position, &table, &error));
        check(lootrt_table_describe(&rules, &table, &info, &error));
        if (info.name) add_bytes(info.name, strlen(info.name));
        for (uint64_t round = 0; round < ROUNDS; round++) {
            if (!roll_twice(&table, position, round)) {
                add(1);
            } else if (round % 4 == 3) {
                flip_a_switch(&table);
            }
        }
        save_and_restore();
    }
    printf("%016" PRIx64 " from %zu drops with %zu properties\n", digest, drop_total, property_total);
    return 0;
}
