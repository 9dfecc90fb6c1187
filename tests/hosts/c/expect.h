// What the tests of the C API share. Buffers are on the heap and uninitialised, for the sanitizers to watch.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lootrt.h"

static lootrt_error error;

static void expect(bool holds, const char *claim, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s (last message: %s)\n", line, claim, error.message);
        exit(1);
    }
}

#define EXPECT(claim) expect(claim, #claim, __LINE__)
#define OK(function, ...) EXPECT(lootrt_##function(__VA_ARGS__, &error) == LOOTRT_OK)
#define REFUSED(code, words, function, ...)                                                                   \
    EXPECT(lootrt_##function(__VA_ARGS__, &error) == LOOTRT_##code && error.status == LOOTRT_##code &&        \
           strstr(error.message, words) && lootrt_##function(__VA_ARGS__, NULL) == LOOTRT_##code)
#define IS_NULL(argument, ...) REFUSED(NULL_POINTER, "`" argument "` is null", __VA_ARGS__)

static void *allocate(size_t bytes) {
    static void *kept[32];
    static size_t count;
    EXPECT(count < 32);
    kept[count] = malloc(bytes);
    EXPECT(kept[count] != NULL);
    return kept[count++];
}

// At an odd address, with nothing readable after it.
static uint8_t *read_file(const char *path, size_t *length) {
    static uint8_t buffer[1 << 16];
    FILE *file = fopen(path, "rb");
    EXPECT(file != NULL);
    *length = fread(buffer, 1, sizeof buffer, file);
    fclose(file);
    return memcpy((uint8_t *)allocate(*length + 1) + 1, buffer, *length);
}
