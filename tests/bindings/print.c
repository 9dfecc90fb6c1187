/* Prints the constants of awkward.loot, to be compared with expected.txt. It is C and C++. */
#include <stdio.h>

#include "awkward.h"

int main(void) {
    printf("%u %u %u %u %u %u ", LOOT_ITEM_POCAO, LOOT_ITEM_MYMOD_RUBY, LOOT_ITEM_10_GOLD, LOOT_ITEM_SWORD_PLUS_1,
           LOOT_ITEM_SWORD, LOOT_ITEM_ITEM);
    printf("%u %u %u %u %u %u\n", LOOT_ITEM_CLASS, LOOT_ITEM_TO_STRING, LOOT_ITEM_宝石, LOOT_ITEM_ЗЕЛЬЕ,
           LOOT_ITEM_U1F48E, LOOT_ITEM_SELF);
    printf("%d %lld %d %d\n", LOOT_VARIANT_SELF_SUPER, (long long)LOOT_VARIANT_SELF_SELF,
           LOOT_VARIANT_VARIANT_VARIANT, LOOT_VARIANT_I64_INT);
    printf("%u %u\n", LOOT_PROPERTY_GROSSE, LOOT_PROPERTY_ICONE);
    printf("%s|%s|%s|%s|%s\n", LOOT_TABLE_BLOCKS_ACAI, LOOT_INPUT_A_B_C, LOOT_INPUT_TYPE, LOOT_STATE_STATIC,
           LOOT_STATE_HAS_GOT);
    printf("%d %d %d %d %d\n", LOOT_CAPACITY_INPUTS, LOOT_CAPACITY_STATE, LOOT_CAPACITY_DROPS, LOOT_CAPACITY_PROPERTIES,
           LOOT_CAPACITY_TOTALS);
    return 0;
}
