/* Options, then a world among the test data's maps: drawn whole, and its last map alone. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trial trial;
    if (trial_parse(&trial, data, size)) {
        struct session *session = trial_load_content(&trial, "worlds/all/fuzzed.world");
        trial_draw(&trial, session);
        const struct world *world = session->world;
        if (world)
            trial_draw_world(&trial, session, world_member(world, world->map_count - 1));
        session_free(session);
    }
    options_free(&trial.options);
    return 0;
}
