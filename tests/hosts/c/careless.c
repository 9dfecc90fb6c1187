// Breaks the header's rules, to show that a sanitizer sees what the library then does.
#include <stdlib.h>
#include <string.h>

#include "lootrt.h"

int main(int count, char **arguments) {
    lootrt_switches *switches = malloc(LOOTRT_WORDS(1) * sizeof *switches);
    if (count == 2 && !strcmp(arguments[1], "address")) {
        lootrt_switches_init(switches, LOOTRT_WORDS(2), NULL);
    } else {
        // cppcheck-suppress uninitdata
        lootrt_switch_off(switches, 1, NULL);
    }
    free(switches);
    return 0;
}
