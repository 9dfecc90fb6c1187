// Tests sets, parts, texts, containers and many rolls, on ../rules/collection.loot.
#include "expect.h"

enum { ACE = 1, KING, QUEEN, DUST, RING, RUBY, CHEST };

static lootrt_rules rules, later;
static lootrt_rules_info about;
static lootrt_table pack, forge, vein;
static lootrt_inputs inputs[LOOTRT_WORDS(0)];
static lootrt_state *state;
static lootrt_rng rng;
static lootrt_drops drops;

static void setting_up(void) {
    size_t length;
    const uint8_t *bytes = read_file("collection.lootb", &length);
    OK(rules_load, &rules, bytes, length);
    bytes = read_file("collection_later.lootb", &length);
    OK(rules_load, &later, bytes, length);
    OK(rules_describe, &rules, &about);
    EXPECT(about.state_variables == 0 && about.state_sets == 1 && about.state_room == 1 && about.text_properties == 1);
    OK(table_find, &rules, "pack", &pack);
    OK(table_find, &rules, "forge", &forge);
    OK(inputs_init, inputs, LOOTRT_WORDS(0), &rules);
    OK(rng_seed, &rng, 1, NULL, 0);
    state = allocate(LOOTRT_WORDS(1) * sizeof *state);
    REFUSED(NO_ROOM, "state", state_init, state, LOOTRT_WORDS(0), &rules);
    OK(state_init, state, LOOTRT_WORDS(1), &rules);
    drops.drops = allocate((drops.room = 2 * about.most_drops) * sizeof *drops.drops);
    drops.properties = allocate((drops.property_room = 2 * about.most_properties) * sizeof *drops.properties);
}

static void texts_and_containers(void) {
    uint32_t icon;
    const char *text;
    lootrt_text_property_info property;
    lootrt_table_info table;
    OK(text_property_find, &rules, "icon", &icon);
    OK(text_property_describe, &rules, 0, &property);
    EXPECT(property.id == icon && !strcmp(property.name, "icon"));
    OK(item_text, &rules, ACE, icon, &text);
    EXPECT(!strcmp(text, "cards/\xc3\xa1s.png"));
    OK(item_text, &rules, KING, icon, &text);
    EXPECT(text == NULL);
    REFUSED(NOT_FOUND, "`power`", text_property_find, &rules, "power", &icon);
    REFUSED(BAD_ARGUMENT, "past the end", text_property_describe, &rules, 1, &property);
    IS_NULL("text", item_text, &rules, ACE, icon, NULL);

    OK(item_opens, &rules, CHEST, &vein);
    REFUSED(NOT_FOUND, "not a container", item_opens, &rules, RING, &vein);
    OK(table_describe, &rules, &vein, &table);
    EXPECT(!strcmp(table.name, "vein"));
}

static void sets(void) {
    bool answer;
    size_t count;
    lootrt_set_info set;
    uint32_t *items = allocate(3 * sizeof *items);
    OK(set_describe, &rules, 0, &set);
    OK(set_can_hold, &rules, set.name, items, set.items, &count);
    EXPECT(!strcmp(set.name, "owned") && count == 3 && items[2] == QUEEN);

    OK(set_insert, state, &rules, "owned", ACE, &answer);
    EXPECT(answer);
    OK(set_insert, state, &rules, "owned", ACE, &answer);
    EXPECT(!answer);
    OK(set_insert, state, &rules, "owned", QUEEN, NULL);
    OK(roll_with, &rules, &pack, inputs, &rng, &drops, state, NULL, 0);
    OK(roll_with, &rules, &pack, inputs, &rng, &drops, state, NULL, LOOTRT_APPEND);
    EXPECT(drops.count == 2 && drops.drops[0].item == KING && drops.drops[1].item == DUST);
    OK(set_remove, state, &rules, "owned", QUEEN, &answer);
    EXPECT(answer);
    OK(set_contains, state, &rules, "owned", QUEEN, &answer);
    EXPECT(!answer);
    OK(set_list, state, &rules, "owned", items, 3, &count);
    EXPECT(count == 2 && items[0] == ACE && items[1] == KING);

    REFUSED(OUT_OF_RANGE, "`owned`", set_insert, state, &rules, "owned", DUST, NULL);
    REFUSED(NOT_FOUND, "`lent`", set_list, state, &rules, "lent", items, 3, &count);
    REFUSED(OTHER_RULES, "other rules", set_clear, state, &later, "owned");
    REFUSED(NO_ROOM, "needs a length of 2", set_list, state, &rules, "owned", items, 1, &count);
    IS_NULL("contains", set_contains, state, &rules, "owned", ACE, NULL);
}

static void saving(void) {
    size_t length, count;
    uint32_t item;
    uint8_t *saved = allocate(about.saved_state_bytes);
    lootrt_state_difference *found = allocate(2 * sizeof *found);
    lootrt_state_change *changes = allocate(2 * sizeof *changes);
    OK(state_save, state, &rules, saved, about.saved_state_bytes, &length);
    OK(state_restore, state, &later, saved, length, changes, 2, &count);
    EXPECT(count == 2 && changes[1].kind == LOOTRT_CHANGE_MEMBER_REMOVED && !memcmp(changes[1].name, "owned", 5));
    OK(state_restore_with, state, &later, saved, length, found, 2, &count);
    EXPECT(found[0].change.kind == LOOTRT_CHANGE_MEMBER_RENAMED && found[0].renamed_length == 3);
    EXPECT(!memcmp(found[0].member, "ace", 3) && !memcmp(found[0].renamed, "one", 3));
    EXPECT(found[1].member_length == 4 && !memcmp(found[1].member, "king", 4) && found[1].renamed == NULL);
    OK(set_list, state, &later, "owned", &item, 1, &count);
    EXPECT(count == 1 && item == ACE);
    OK(set_clear, state, &later, "owned");
    OK(set_list, state, &later, "owned", NULL, 0, &count);
    EXPECT(count == 0);
}

static void parts(void) {
    OK(roll, &rules, &forge, inputs, &rng, &drops);
    EXPECT(drops.count == 2 && drops.property_count == 1);
    EXPECT(drops.properties[0].drop == 1 && drops.properties[0].value == 9);

    lootrt_parts *parts = allocate(sizeof *parts);
    parts->parts = allocate((parts->room = drops.property_room) * sizeof *parts->parts);
    parts->properties = allocate((parts->property_room = drops.property_room) * sizeof *parts->properties);
    OK(roll_parts, &rules, &forge, inputs, &rng, &drops, parts, NULL, NULL, 0);
    OK(roll_parts, &rules, &forge, inputs, &rng, &drops, parts, NULL, NULL, LOOTRT_APPEND);
    const lootrt_part expected[] = {{1, RUBY, 3}, {1, DUST, 1}, {3, RUBY, 3}, {3, DUST, 1}};
    EXPECT(parts->count == 4 && !memcmp(parts->parts, expected, sizeof expected));
    EXPECT(parts->property_count == 2 && parts->properties[1].drop == 2 && parts->properties[1].value == 4);
    EXPECT(drops.count == 4 && drops.property_count == 2 && drops.properties[1].drop == 3);

    parts->room = 1;
    REFUSED(NO_ROOM, "`parts->parts`", roll_parts, &rules, &forge, inputs, &rng, &drops, parts, NULL, NULL, 0);
    REFUSED(BAD_ARGUMENT, "counts more", roll_parts, &rules, &vein, inputs, &rng, &drops, parts, NULL, NULL, LOOTRT_APPEND);
    EXPECT(parts->count == 4 && drops.drops[0].item == CHEST);
}

static void many_rolls(void) {
    lootrt_rng single = rng;
    uint64_t rubies = 0;
    for (int roll = 0; roll < 1000; roll++) {
        OK(roll, &rules, &vein, inputs, &single, &drops);
        rubies += drops.count == 2 ? drops.drops[1].count : 0;
    }
    lootrt_totals totals = {.totals = allocate(about.most_totals * sizeof *totals.totals), .room = 1};
    REFUSED(NO_ROOM, "2", roll_many, &rules, &vein, inputs, &rng, 1, &drops, &totals, NULL, NULL);
    EXPECT(drops.drops[0].item == DUST);
    totals.room = about.most_totals;
    OK(roll_many, &rules, &vein, inputs, &rng, 600, &drops, &totals, NULL, NULL);
    OK(roll_many, &rules, &vein, inputs, &rng, 400, &drops, &totals, NULL, NULL);
    EXPECT(totals.count == 2 && totals.totals[0].item == DUST && totals.totals[0].count == UINT64_C(4000000000000));
    EXPECT(totals.totals[1].count == rubies && !memcmp(&rng, &single, sizeof rng));

    totals.count = 0;
    REFUSED(NEEDS_STATE, "state", roll_many, &rules, &pack, inputs, &rng, 5, &drops, &totals, NULL, NULL);
    OK(state_init, state, LOOTRT_WORDS(1), &rules);
    OK(roll_many, &rules, &pack, inputs, &rng, 5, &drops, &totals, state, NULL);
    EXPECT(totals.count == 4 && totals.totals[2].count == 1 && totals.totals[3].count == 10);
    IS_NULL("totals", roll_many, &rules, &vein, inputs, &rng, 1, &drops, NULL, NULL, NULL);
}

int main(void) {
    setting_up();
    texts_and_containers();
    sets();
    saving();
    parts();
    many_rolls();
    return 0;
}
