/* --expect's JSON: any text gives a cause or a usable record, whose parts are in order. */
#include "fuzz.h"
#include "manifest/json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_of(data, size);
    struct object object = {0};
    const char *why_unverifiable = NULL;
    if (!json_read_object(text,
                          size % 2 ? 0 : algorithm_bit(algorithms[size / 2 % ALGORITHM_COUNT]),
                          &object, &why_unverifiable))
        REQUIRE(object.digest.algorithm || why_unverifiable);
    REQUIRE(object.part_count <= DIGEST_MAX_PARTS);
    for (uint32_t i = 1; object.part_ends && i < object.part_count; i++)
        REQUIRE(object.part_ends[i] > object.part_ends[i - 1]);
    free(object.part_ends);
    free(text);
    return 0;
}
