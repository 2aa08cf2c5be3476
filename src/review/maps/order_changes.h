/* order_changes.h: finds which layers, objects, tilesets or maps have moved within their list. */
#pragma once

#include "review/maps/change_log.h"

/* An item that is in one list, which `group` numbers, in both versions. */
struct ranked_item {
    struct change_log log;
    size_t group;
    size_t places[VERSION_COUNT];
};

typedef LIST(struct ranked_item) ranking;

/* Logs the fewest items whose moving explains the new order. It sorts `list`. */
void compare_order(ranking list);
