// Tests values, tags, odds, receipts and reloading, on ../rules/crypt. It prints a receipt and that roll's drop.
#include "expect.h"

enum { GREY_KEY = 1, GOLD_KEY, DUST, RING, GREY = 7, GOLD = 3 };

static lootrt_rules rules, stripped;
static lootrt_table lich, hoard, forge;
static lootrt_input level;
static lootrt_inputs inputs[LOOTRT_WORDS(1)];
static lootrt_state state[LOOTRT_WORDS(1)];
static lootrt_switches switches[LOOTRT_WORDS(1)];
static lootrt_rng rng;
static lootrt_drops drops;
static uint32_t colour, worth;

static void load(lootrt_rules *loaded, const char *path) {
    size_t length;
    const uint8_t *bytes = read_file(path, &length);
    OK(rules_load, loaded, bytes, length);
}

static void setting_up(void) {
    load(&rules, "crypt.lootb");
    load(&stripped, "stripped.lootb");
    OK(table_find, &rules, "lich", &lich);
    OK(table_find, &rules, "hoard", &hoard);
    OK(table_find, &rules, "forge", &forge);
    OK(input_find, &rules, "level", &level);
    OK(property_find, &rules, "colour", &colour);
    OK(property_find, &rules, "worth", &worth);
    OK(inputs_init, inputs, LOOTRT_WORDS(1), &rules);
    OK(state_init, state, LOOTRT_WORDS(1), &rules);
    OK(switches_init, switches, LOOTRT_WORDS(1));
    OK(rng_seed, &rng, 1, NULL, 0);
    drops.drops = allocate((drops.room = 8) * sizeof *drops.drops);
    drops.properties = allocate((drops.property_room = 8) * sizeof *drops.properties);
}

static void values(void) {
    int64_t value;
    bool has;
    OK(item_value, &rules, GREY_KEY, worth, &value, &has);
    EXPECT(has && value == -1);
    OK(item_value, &rules, GOLD_KEY, worth, &value, &has);
    EXPECT(!has && value == 0);
    REFUSED(NOT_FOUND, "has no value", item_value, &rules, GOLD_KEY, worth, &value, NULL);
    REFUSED(NOT_FOUND, "no item", item_value, &rules, 99, colour, &value, &has);
    REFUSED(NOT_FOUND, "no property", item_value, &rules, DUST, 99, &value, &has);
    REFUSED(NOT_FOUND, "no catalogue", item_value, &stripped, GOLD_KEY, colour, &value, &has);
    IS_NULL("value", item_value, &rules, DUST, colour, NULL, &has);

    lootrt_parts parts = {.room = 8, .property_room = 8};
    parts.parts = allocate(parts.room * sizeof *parts.parts);
    parts.properties = allocate(parts.property_room * sizeof *parts.properties);
    OK(roll_parts, &rules, &forge, inputs, &rng, &drops, &parts, NULL, NULL, 0);
    const int64_t of_drops[] = {GREY, GREY, GOLD}, of_parts[] = {GOLD, GOLD, GREY};
    for (size_t i = 0; i < 3; i++) {
        OK(drop_value, &rules, &drops, i, colour, &value, NULL);
        EXPECT(value == of_drops[i]);
        OK(part_value, &rules, &parts, i, colour, &value, NULL);
        EXPECT(value == of_parts[i]);
    }
    OK(drop_value, &rules, &drops, 0, worth, &value, &has);
    EXPECT(has && value == 0);
    REFUSED(BAD_ARGUMENT, "past the end", drop_value, &rules, &drops, 3, colour, &value, &has);
    IS_NULL("parts", part_value, &rules, NULL, 0, colour, &value, &has);
    parts.count = 9;
    REFUSED(BAD_ARGUMENT, "more than its room", part_value, &rules, &parts, 0, colour, &value, &has);
}

static void tags(void) {
    lootrt_rules_info about;
    lootrt_tag key, boss, found;
    lootrt_tag_info info;
    lootrt_table_info table;
    uint32_t *listed = allocate(2 * sizeof *listed);
    size_t count;
    bool has[4];
    OK(rules_describe, &rules, &about);
    OK(tag_find, &rules, "#key", &key);
    OK(tag_find, &rules, "boss", &boss);
    OK(tag_items, &rules, &key, listed, 2, &count);
    EXPECT(about.tags == 3 && count == 2 && listed[0] == GREY_KEY && listed[1] == GOLD_KEY);
    OK(tag_tables, &rules, &boss, listed, 2, &count);
    OK(table_describe, &rules, &lich, &table);
    EXPECT(count == 1 && listed[0] == table.position && table.has_odds);
    OK(tag_has_item, &rules, &key, GOLD_KEY, &has[0]);
    OK(tag_has_item, &rules, &key, DUST, &has[1]);
    OK(tag_has_table, &rules, &boss, &lich, &has[2]);
    OK(tag_has_table, &rules, &boss, &forge, &has[3]);
    EXPECT(has[0] && !has[1] && has[2] && !has[3]);
    OK(item_tags, &rules, GOLD_KEY, listed, 2, &count);
    OK(tag_at, &rules, listed[1], &found);
    OK(tag_describe, &rules, &found, &info);
    EXPECT(count == 2 && !strcmp(info.name, "shiny") && info.position == listed[1]);

    REFUSED(NO_ROOM, "`positions` needs a length of 2", item_tags, &rules, GOLD_KEY, listed, 1, &count);
    REFUSED(BAD_ARGUMENT, "past the end", tag_at, &rules, 3, &found);
    REFUSED(NOT_FOUND, "`key`", tag_find, &stripped, "key", &found);
    REFUSED(OTHER_RULES, "other rules", tag_has_item, &stripped, &key, DUST, has);
    REFUSED(NOT_INITIALISED, "`tag`", tag_items, &rules, &(lootrt_tag){{0}}, NULL, 0, &count);
}

static bool is(lootrt_item_odds odds, uint32_t item, uint64_t chance, uint64_t mean) {
    return odds.item == item && odds.chance == chance && odds.mean == mean;
}

static void odds_and_refusals(void) {
    lootrt_item_odds *odds = allocate(3 * sizeof *odds);
    uint32_t items[3];
    size_t count;
    REFUSED(INPUT_NOT_SET, "`level`", table_odds, &rules, &lich, inputs, state, NULL, odds, 3, &count);
    OK(inputs_set, inputs, &level, 39);
    REFUSED(NEEDS_STATE, "state", table_odds, &rules, &lich, inputs, NULL, NULL, odds, 3, &count);
    REFUSED(NOT_FOUND, "loot.toml", table_odds, &rules, &forge, inputs, NULL, NULL, odds, 3, &count);
    REFUSED(NO_ROOM, "`odds` needs a length of 2", table_odds, &rules, &lich, inputs, state, NULL, odds, 1, &count);
    OK(table_odds, &rules, &lich, inputs, state, NULL, odds, 3, &count);
    EXPECT(count == 2 && is(odds[0], GREY_KEY, 333333333333333, 333333333));
    OK(table_can_drop_given, &rules, &lich, inputs, state, NULL, items, 3, &count);
    EXPECT(count == 2 && items[0] == GREY_KEY && items[1] == DUST);
    OK(table_odds, &rules, &hoard, inputs, NULL, NULL, odds, 3, &count);
    EXPECT(is(odds[0], DUST, LOOTRT_CERTAIN, 4000000000 * LOOTRT_ONE) && is(odds[1], RING, 1, 1));

    OK(inputs_set, inputs, &level, 45);
    OK(state_set, state, &rules, "dry", 3);
    OK(switch_off, switches, DUST);
    OK(table_odds, &rules, &lich, inputs, state, switches, odds, 3, &count);
    EXPECT(count == 2 && is(odds[0], GREY_KEY, LOOTRT_CERTAIN / 5, LOOTRT_ONE / 5));
    EXPECT(is(odds[1], GOLD_KEY, LOOTRT_CERTAIN / 5 * 2, LOOTRT_ONE / 5 * 2));
}

static void receipt_lengths(void) {
    size_t length, written;
    OK(receipt, &rules, &lich, inputs, &rng, state, switches, NULL, 0, &length);
    char *text = allocate(length + 1);
    REFUSED(NO_ROOM, "`text` needs", receipt, &rules, &lich, inputs, &rng, state, switches, text, length, &written);
    REFUSED(NEEDS_STATE, "state", receipt, &rules, &lich, inputs, &rng, NULL, NULL, text, length + 1, &written);
    IS_NULL("rng", receipt, &rules, &lich, inputs, NULL, state, NULL, text, length + 1, &written);
    OK(receipt, &rules, &lich, inputs, &rng, state, switches, text, length + 1, &written);
    EXPECT(written == length && strlen(text) == length);
}

static void reloading(void) {
    lootrt_rules before, after;
    lootrt_state old[LOOTRT_WORDS(4)], *next = allocate(sizeof old);
    lootrt_state_difference *changes = allocate(4 * sizeof *changes);
    size_t count;
    int64_t kills;
    load(&before, "before.lootb");
    load(&after, "after.lootb");
    OK(state_init, old, LOOTRT_WORDS(4), &before);
    OK(state_set, old, &before, "kills", 50);
    OK(state_carry_over, next, LOOTRT_WORDS(4), &after, old, &before, changes, 4, &count);
    EXPECT(count == 4 && changes[1].change.kind == LOOTRT_CHANGE_CLAMPED && changes[1].change.saved == 50);
    REFUSED(OTHER_RULES, "other rules", state_carry_over, next, LOOTRT_WORDS(4), &after, old, &after, NULL, 0, NULL);
    REFUSED(NO_ROOM, "room for 4", state_carry_over, next, LOOTRT_WORDS(3), &after, old, &before, NULL, 0, NULL);
    REFUSED(BAD_ARGUMENT, "same array", state_carry_over, old, LOOTRT_WORDS(4), &after, old, &before, NULL, 0, NULL);
    IS_NULL("old", state_carry_over, next, LOOTRT_WORDS(4), &after, NULL, &before, NULL, 0, NULL);
    OK(state_get, next, &after, "kills", &kills);
    EXPECT(kills == 10);
    OK(state_get, old, &before, "kills", &kills);
    EXPECT(kills == 50);
}

// What docs/embedding-c.md shows.
static lootrt_status kill_the_lich(void) {
    lootrt_item_odds odds[16];
    char receipt[256];
    size_t count, length;
    int64_t value;

    if (lootrt_table_odds(&rules, &lich, inputs, state, switches, odds, 16, &count, &error) ||
        lootrt_receipt(&rules, &lich, inputs, &rng, state, switches, receipt, sizeof receipt, &length, &error) ||
        lootrt_roll_with(&rules, &lich, inputs, &rng, &drops, state, switches, 0, &error)) {
        return error.status;
    }
    for (size_t i = 0; i < count; i++) {
        printf("item %u: %g%%\n", (unsigned)odds[i].item, 100.0 * (double)odds[i].chance / (double)LOOTRT_CERTAIN);
    }
    for (size_t i = 0; i < drops.count; i++) {
        if (lootrt_drop_value(&rules, &drops, i, colour, &value, NULL, &error)) return error.status;
        printf("item %u x %u, colour %d\n", (unsigned)drops.drops[i].item, (unsigned)drops.drops[i].count, (int)value);
    }
    puts(receipt);
    return LOOTRT_OK;
}

int main(void) {
    setting_up();
    values();
    tags();
    odds_and_refusals();
    receipt_lengths();
    reloading();
    OK(switch_on, switches, DUST);
    OK(switch_off, switches, GREY_KEY);
    OK(rng_seed, &rng, 4, NULL, 0);
    EXPECT(kill_the_lich() == LOOTRT_OK);
    return 0;
}
