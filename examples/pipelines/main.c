/* Stands in for an engine: it compiles only against constants that the rules really have. */
#include <stdio.h>

#include "loot.h"

int main(void) {
    printf("%s gives item %u, in at most %d drops\n", LOOT_TABLE_WOLF, LOOT_ITEM_GOLD, LOOT_CAPACITY_DROPS);
    return 0;
}
