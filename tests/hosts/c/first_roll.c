// The program that docs/embedding-c.md shows.
#include <stdio.h>

#include "lootrt.h"

static lootrt_status mine(const void *bytes, size_t length, lootrt_error *error) {
    lootrt_rules rules;
    lootrt_table ore;
    lootrt_input fortune;
    lootrt_inputs inputs[LOOTRT_WORDS(8)];
    lootrt_rng rng;
    lootrt_drop room[64];
    lootrt_drops drops = {.drops = room, .room = 64};

    if (lootrt_rules_load(&rules, bytes, length, error) ||
        lootrt_table_find(&rules, "diamond_ore", &ore, error) ||
        lootrt_input_find(&rules, "fortune", &fortune, error) ||
        lootrt_inputs_init(inputs, LOOTRT_WORDS(8), &rules, error) ||
        lootrt_inputs_set(inputs, &fortune, 3, error) ||
        lootrt_rng_seed(&rng, 42, NULL, 0, error) ||
        lootrt_roll(&rules, &ore, inputs, &rng, &drops, error)) {
        return error->status;
    }
    for (size_t i = 0; i < drops.count; i++) {
        lootrt_item_info item = {0};
        lootrt_item_describe(&rules, room[i].item, &item, NULL);
        printf("%s x %u\n", item.name ? item.name : "?", (unsigned)room[i].count);
    }
    return LOOTRT_OK;
}

int main(void) {
    static unsigned char bytes[1 << 20];
    FILE *file = fopen("mining.lootb", "rb");
    if (!file) {
        perror("mining.lootb");
        return 1;
    }
    size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    lootrt_error error;
    if (mine(bytes, length, &error) != LOOTRT_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
