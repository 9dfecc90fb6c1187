// Tests the C API on ../rules, above all its refusals. It calls only what released/lootrt.h has.
#include "expect.h"

enum { GOLD = 1, POTION = 2, SWORD = 3, RAID = 20 };

static lootrt_rules rules, later;
static lootrt_table boss, lucky;
static lootrt_input level, source, solo;
static lootrt_inputs *inputs;
static lootrt_state *state;
static lootrt_switches *switches;
static lootrt_rng rng;
static lootrt_drops drops;

static void loading(void) {
    size_t length;
    const uint8_t *after = read_file("after.lootb", &length);
    OK(rules_load, &later, after, length);
    uint8_t *bytes = read_file("before.lootb", &length);
    OK(rules_load, &rules, bytes, length);

    // Each of these leaves `rules` as it was, for the tests that follow.
    IS_NULL("rules", rules_load, NULL, bytes, length);
    IS_NULL("bytes", rules_load, &rules, NULL, length);
    REFUSED(NOT_A_TABLE, "not a compiled loot table", rules_load, &rules, NULL, 0);
    REFUSED(BAD_ARGUMENT, "longer than memory", rules_load, &rules, bytes, SIZE_MAX);
    REFUSED(DAMAGED, "bytes long", rules_load, &rules, bytes, length - 1);
    bytes[4] += 100;
    REFUSED(NEWER_FORMAT, "update lootrt", rules_load, &rules, bytes, length);
    bytes[4] -= 100;
    EXPECT(lootrt_abi_version() == LOOTRT_ABI_VERSION);
}

static void looking_up(void) {
    uint32_t id;
    OK(table_find, &rules, "boss", &boss);
    OK(table_find, &rules, "lucky", &lucky);
    OK(input_find, &rules, "level", &level);
    OK(input_find, &rules, "source", &source);
    OK(input_find, &rules, "solo", &solo);
    OK(item_find, &rules, "po\xc3\xa7\xc3\xa3o", &id);
    EXPECT(id == POTION);
    OK(variant_find, &rules, "Source", "raid", &id);
    EXPECT(id == RAID);
    OK(name_id, "foobar", &id);
    EXPECT(id == 0xbf9cf968);

    REFUSED(NOT_FOUND, "`bos`: the rules have no public table", table_find, &rules, "bos", &boss);
    REFUSED(NOT_FOUND, "`colour`", property_find, &rules, "colour", &id);
    REFUSED(BAD_ARGUMENT, "not UTF-8", item_find, &rules, "po\xe7\xe3o", &id);
    REFUSED(BAD_ARGUMENT, "past the end", table_at, &rules, 2, &boss);
    REFUSED(BAD_ARGUMENT, "past the end", input_at, &rules, SIZE_MAX, &level);
}

static void describing(void) {
    lootrt_rules_info about;
    lootrt_table_info table;
    lootrt_item_info item;
    lootrt_variable_info variable;
    lootrt_variant_info variant;
    OK(rules_describe, &rules, &about);
    EXPECT(about.tables == 2 && about.items == 3 && about.inputs == 3 && about.state_variables == 4);
    EXPECT(about.properties == 2 && about.most_drops == 3 && about.most_properties == 2);
    OK(table_describe, &rules, &boss, &table);
    EXPECT(!strcmp(table.name, "boss") && !strcmp(table.label, "O chefe") && table.uses_state);
    OK(item_describe, &rules, SWORD, &item);
    EXPECT(!strcmp(item.name, "sword") && item.label == NULL);
    OK(variable_describe, &rules, LOOTRT_GROUP_STATE, 0, &variable);
    EXPECT(!strcmp(variable.name, "kills") && variable.kind == LOOTRT_KIND_NUMBER && variable.most == 100);
    OK(variant_describe, &rules, LOOTRT_GROUP_PROPERTIES, 0, 1, &variant);
    EXPECT(!strcmp(variant.name, "raid") && variant.id == RAID);

    REFUSED(OTHER_RULES, "other rules", table_describe, &later, &boss, &table);
    REFUSED(BAD_ARGUMENT, "`group`", variable_describe, &rules, 3, 0, &variable);
    REFUSED(BAD_ARGUMENT, "past the end", variant_describe, &rules, LOOTRT_GROUP_PROPERTIES, 0, 2, &variant);
}

static void setting_up(void) {
    inputs = allocate(LOOTRT_WORDS(3) * sizeof *inputs);
    state = allocate(LOOTRT_WORDS(4) * sizeof *state);
    switches = allocate(LOOTRT_WORDS(1) * sizeof *switches);
    drops.drops = allocate((drops.room = 3) * sizeof *drops.drops);
    drops.properties = allocate((drops.property_room = 2) * sizeof *drops.properties);
    OK(inputs_init, inputs, LOOTRT_WORDS(3), &rules);
    OK(state_init, state, LOOTRT_WORDS(4), &rules);
    OK(switches_init, switches, LOOTRT_WORDS(1));
    OK(rng_seed, &rng, 1, NULL, 0);

    REFUSED(NO_ROOM, "room for 3 inputs", inputs_init, inputs, LOOTRT_WORDS(2), &rules);
    REFUSED(NO_ROOM, "room for 4 state", state_init, state, LOOTRT_WORDS(3), &rules);
    REFUSED(NO_ROOM, "`switches` needs a length of 2", switches_init, switches, 1);
    REFUSED(OUT_OF_RANGE, "61 is outside 1..60", inputs_set, inputs, &level, 61);
    REFUSED(OUT_OF_RANGE, "variants", inputs_set, inputs, &source, 1);
    REFUSED(OUT_OF_RANGE, "`kills`: 101", state_set, state, &rules, "kills", 101);
    REFUSED(NOT_A_GENERATOR, "generator", rng_restore, &rng, "short", 5);
}

static void rolling(void) {
    int64_t value;
    uint32_t quality;
    REFUSED(INPUT_NOT_SET, "not set", inputs_get, inputs, &level, &value);
    REFUSED(INPUT_NOT_SET, "`level`", roll_with, &rules, &boss, inputs, &rng, &drops, state, NULL, 0);
    OK(inputs_set, inputs, &level, 7);
    OK(inputs_set, inputs, &source, RAID);
    OK(inputs_set, inputs, &solo, true);
    REFUSED(FORBIDDEN, "solo and source == raid", roll_with, &rules, &boss, inputs, &rng, &drops, state, NULL, 0);
    OK(inputs_set, inputs, &solo, false);
    REFUSED(NEEDS_STATE, "state", roll, &rules, &boss, inputs, &rng, &drops);
    REFUSED(OTHER_RULES, "other rules", roll, &later, &lucky, inputs, &rng, &drops);
    REFUSED(BAD_ARGUMENT, "`flags`", roll_with, &rules, &lucky, inputs, &rng, &drops, NULL, NULL, 2);

    OK(roll_with, &rules, &boss, inputs, &rng, &drops, state, switches, 0);
    OK(property_find, &rules, "quality", &quality);
    const lootrt_drop expected[] = {{GOLD, 7}, {SWORD, 1}, {POTION, 2}};
    EXPECT(drops.count == 3 && !memcmp(drops.drops, expected, sizeof expected));
    EXPECT(drops.property_count == 2 && drops.properties[0].drop == 1 && drops.properties[0].value == RAID);
    EXPECT(drops.properties[1].id == quality && drops.properties[1].value == INT64_C(9000000000000000000));

    const lootrt_rng before = rng;
    REFUSED(NO_ROOM, "room for 4 drops", roll_with, &rules, &lucky, inputs, &rng, &drops, NULL, NULL, LOOTRT_APPEND);
    EXPECT(drops.count == 3 && !memcmp(&before, &rng, sizeof rng));
    drops.count = SIZE_MAX;
    REFUSED(BAD_ARGUMENT, "counts more", roll_with, &rules, &lucky, inputs, &rng, &drops, NULL, NULL, LOOTRT_APPEND);
    OK(state_get, state, &rules, "kills", &value);
    EXPECT(value == 1);
}

static void switching(void) {
    uint32_t *items = allocate(2 * sizeof *items);
    size_t count;
    REFUSED(NO_ROOM, "needs a length of 3, and has 2", table_can_drop, &rules, &boss, NULL, items, 2, &count);
    OK(item_list, &rules, NULL, 0, &count);
    EXPECT(count == 3);
    OK(switch_off, switches, GOLD);
    REFUSED(NO_ROOM, "only 1", switch_off, switches, SWORD);
    OK(table_can_drop, &rules, &boss, switches, items, 2, &count);
    EXPECT(count == 2 && items[0] == POTION && items[1] == SWORD);
    OK(roll_with, &rules, &boss, inputs, &rng, &drops, state, switches, 0);
    EXPECT(drops.count == 2 && drops.drops[0].item == SWORD && drops.properties[0].drop == 0);
}

static void saving(void) {
    lootrt_rules_info about;
    size_t length, count;
    int64_t value;
    OK(rules_describe, &rules, &about);
    uint8_t *saved = allocate(about.saved_state_bytes);
    OK(state_set, state, &rules, "kills", 50);
    REFUSED(NO_ROOM, "saving needs", state_save, state, &rules, saved, about.saved_state_bytes - 1, &length);
    OK(state_save, state, &rules, saved, about.saved_state_bytes, &length);
    REFUSED(DAMAGED, "checksum", state_restore, state, &later, saved, length - 1, NULL, 0, NULL);
    REFUSED(NOT_A_STATE, "not a saved state", state_restore, state, &later, saved + 1, length - 1, NULL, 0, NULL);

    lootrt_state_change *changes = allocate(3 * sizeof *changes);
    OK(state_restore, state, &later, saved, length, changes, 3, &count);
    EXPECT(count == 4 && changes[0].kind == LOOTRT_CHANGE_ADDED && changes[2].kind == LOOTRT_CHANGE_RESET);
    EXPECT(changes[1].kind == LOOTRT_CHANGE_CLAMPED && changes[1].saved == 50 && changes[1].now == 10);
    EXPECT(changes[1].name_length == 5 && !memcmp(changes[1].name, "kills", 5));
    OK(state_get, state, &later, "kills", &value);
    EXPECT(value == 10);
    OK(state_init, state, LOOTRT_WORDS(4), &rules);
}

static void uninitialised_results(void) {
    lootrt_drops *fresh = allocate(sizeof *fresh);
    fresh->drops = allocate((fresh->room = 50) * sizeof *fresh->drops);
    fresh->properties = allocate((fresh->property_room = 50) * sizeof *fresh->properties);
    OK(roll_with, &rules, &boss, inputs, &rng, fresh, state, NULL, 0);
    OK(roll_with, &rules, &boss, inputs, &rng, fresh, state, NULL, LOOTRT_APPEND);
    EXPECT(fresh->count == 6 && fresh->property_count == 4 && fresh->properties[3].drop == 4);

    // The arrays are blanked for a roll, but not for one that is refused.
    lootrt_inputs *unset = allocate(LOOTRT_WORDS(9) * sizeof *unset);
    OK(inputs_init, unset, LOOTRT_WORDS(9), &rules);
    REFUSED(INPUT_NOT_SET, "`level`", roll_with, &rules, &boss, unset, &rng, fresh, state, NULL, 0);
    REFUSED(NEEDS_STATE, "state", roll, &rules, &boss, inputs, &rng, fresh);
    fresh->property_room = 1;
    REFUSED(NO_ROOM, "properties", roll_with, &rules, &boss, inputs, &rng, fresh, state, NULL, 0);
    EXPECT(fresh->count == 6 && fresh->drops[0].count == 7 && fresh->properties[0].value == RAID);

    size_t length;
    uint8_t *saved = allocate(4096);
    saved[0] = 7;
    REFUSED(OTHER_RULES, "other rules", state_save, state, &later, saved, 4096, &length);
    EXPECT(saved[0] == 7);
    OK(state_save, state, &rules, saved, 4096, &length);
    OK(state_restore, state, &rules, saved, length, NULL, 0, NULL);
}

static void null_pointers(void) {
    uint32_t id;
    size_t count;
    int64_t value;
    uint8_t buffer[256];
    lootrt_drops no_array = {.room = 1};
    IS_NULL("rules", roll, NULL, &lucky, inputs, &rng, &drops);
    IS_NULL("table", roll, &rules, NULL, inputs, &rng, &drops);
    IS_NULL("inputs", roll, &rules, &lucky, NULL, &rng, &drops);
    IS_NULL("rng", roll, &rules, &lucky, inputs, NULL, &drops);
    IS_NULL("drops", roll, &rules, &lucky, inputs, &rng, NULL);
    IS_NULL("drops->drops", roll, &rules, &lucky, inputs, &rng, &no_array);
    IS_NULL("info", rules_describe, &rules, NULL);
    IS_NULL("name", table_find, &rules, NULL, &boss);
    IS_NULL("table", table_find, &rules, "boss", NULL);
    IS_NULL("table", table_at, &rules, 0, NULL);
    IS_NULL("info", table_describe, &rules, &boss, NULL);
    IS_NULL("items", table_can_drop, &rules, &boss, NULL, NULL, 3, &count);
    IS_NULL("count", item_list, &rules, NULL, 0, NULL);
    IS_NULL("item", item_find, &rules, "gold", NULL);
    IS_NULL("info", item_describe, &rules, GOLD, NULL);
    IS_NULL("name", name_id, NULL, &id);
    IS_NULL("id", property_find, &rules, "quality", NULL);
    IS_NULL("of_enum", variant_find, &rules, NULL, "raid", &id);
    IS_NULL("info", variable_describe, &rules, LOOTRT_GROUP_INPUTS, 0, NULL);
    IS_NULL("info", variant_describe, &rules, LOOTRT_GROUP_PROPERTIES, 0, 0, NULL);
    IS_NULL("input", input_find, &rules, "level", NULL);
    IS_NULL("rules", input_at, NULL, 0, &level);
    IS_NULL("inputs", inputs_init, NULL, LOOTRT_WORDS(3), &rules);
    IS_NULL("input", inputs_set, inputs, NULL, 1);
    IS_NULL("value", inputs_get, inputs, &level, NULL);
    IS_NULL("rules", state_init, state, LOOTRT_WORDS(4), NULL);
    IS_NULL("state", state_get, NULL, &rules, "kills", &value);
    IS_NULL("name", state_set, state, &rules, NULL, 1);
    IS_NULL("buffer", state_save, state, &rules, NULL, 256, &count);
    IS_NULL("length", state_save, state, &rules, buffer, 256, NULL);
    IS_NULL("saved", state_restore, state, &rules, NULL, 1, NULL, 0, NULL);
    IS_NULL("switches", switches_init, NULL, 0);
    IS_NULL("switches", switch_off, NULL, GOLD);
    IS_NULL("switches", switch_on, NULL, GOLD);
    IS_NULL("switches", switches_list, NULL, NULL, 0, &count);
    IS_NULL("keys", rng_seed, &rng, 1, NULL, 1);
    IS_NULL("rng", rng_restore, NULL, rng.saved, sizeof rng.saved);
}

static void wrong_memory(void) {
    void *zeroed = memset(allocate(512), 0, 512);
    void *odd = (char *)zeroed + 1;
    REFUSED(NOT_INITIALISED, "`rules`", roll, zeroed, &lucky, inputs, &rng, &drops);
    REFUSED(NOT_INITIALISED, "`table`", roll, &rules, (void *)&level, inputs, &rng, &drops);
    REFUSED(NOT_INITIALISED, "`inputs`", roll, &rules, &lucky, (void *)state, &rng, &drops);
    REFUSED(NOT_INITIALISED, "`switches`", switch_off, zeroed, GOLD);
    REFUSED(NOT_A_GENERATOR, "generator", roll, &rules, &lucky, inputs, zeroed, &drops);
    REFUSED(MISALIGNED, "`rules`", roll, odd, &lucky, inputs, &rng, &drops);
    REFUSED(MISALIGNED, "`table`", table_find, &rules, "boss", odd);
    REFUSED(MISALIGNED, "`state`", state_init, odd, LOOTRT_WORDS(4), &rules);
    REFUSED(MISALIGNED, "`keys`", rng_seed, &rng, 1, odd, 1);
    EXPECT(lootrt_table_find(&rules, "boss", &boss, odd) == LOOTRT_MISALIGNED);
}

int main(void) {
    loading();
    looking_up();
    describing();
    setting_up();
    rolling();
    switching();
    saving();
    uninitialised_results();
    null_pointers();
    wrong_memory();
    return 0;
}
