/* Positions are the nodes of a graph, and tokens are its edges. A full search would look for
 * matches at every byte and try each at every length. This one looks only at the pixels where a
 * token ends, and takes matches whole, so that its time follows the tokens and not the bytes. */
#include "codec/png/deflate/cheapest_path.h"

#include "platform/simd.h"

/* A node that is behind the farthest one is worth a search only if it is this much cheaper. */
enum { MIN_SAVING = 6 * COST_OF_BIT };
_Static_assert((int)PORTION_NODES <= MAX_LINKED_AHEAD,
               "A portion is linked before it is searched.");

/* Nodes are numbered from the start of the portion. */
struct graph {
    struct path_room *room;
    const struct match_chains *chains;
    const struct token_costs *costs;
    size_t origin;              /* Node 0 has this position in the band. */
    const unsigned char *bytes; /* They start at node 0. */
    size_t band_end, row_end;
    size_t farthest; /* No token leads past this node. */
};

/* A node holds the cost of the cheapest way to it, above the last token of that way. So the lesser
 * of two values is the better. */
ALWAYS_INLINE uint32_t cost_at(const struct graph *graph, size_t node)
{
    return (uint32_t)(graph->room->nodes[node] >> 32);
}

ALWAYS_INLINE struct token token_before(const struct graph *graph, size_t node)
{
    uint64_t value = graph->room->nodes[node];
    return (struct token){.distance = (uint16_t)value, .length = (uint16_t)(value >> 16)};
}

ALWAYS_INLINE void add_edge(struct graph *graph, size_t from, size_t to, size_t distance,
                            uint64_t total_cost)
{
    uint64_t value = total_cost << 32 | (to - from) << 16 | distance;
    uint64_t *node = &graph->room->nodes[to];
    *node = value < *node ? value : *node;
    graph->room->reached[to / 64] |= (uint64_t)1 << to % 64;
    graph->farthest = max_size(graph->farthest, to);
}

ALWAYS_INLINE void add_literal(struct graph *graph, size_t from)
{
    uint32_t cost = cost_at(graph, from) + graph->costs->literal[graph->bytes[from]];
    add_edge(graph, from, from + 1, 0, cost);
}

/* Finds where a match at `pixel` starts most cheaply. It may reach back as far as `first`. */
ALWAYS_INLINE size_t best_start(const struct graph *graph, size_t first, size_t pixel,
                                size_t distance)
{
    size_t start = pixel;
    for (size_t node = pixel; node > first && graph->origin + node > distance; node--) {
        const unsigned char *byte = graph->bytes + node - 1;
        if (*byte != *(byte - distance))
            break;
        if (cost_at(graph, node - 1) < cost_at(graph, start))
            start = node - 1;
    }
    return start;
}

/* A match that ends inside a pixel may also stop before it, where more matches start. */
ALWAYS_INLINE void add_match(struct graph *graph, size_t first, size_t pixel, struct token match,
                             size_t pixel_size)
{
    const struct token_costs *costs = graph->costs;
    size_t start = best_start(graph, first, pixel, match.distance);
    size_t end = min_size(pixel + match.length, start + MAX_MATCH_LENGTH);
    uint32_t cost = cost_at(graph, start) + costs->distance[code_distance(match.distance).symbol];
    add_edge(graph, start, end, match.distance, cost + costs->length[end - start]);

    size_t whole = end - (end - pixel) % pixel_size;
    if (whole != end && whole > pixel && end - start < MAX_MATCH_LENGTH)
        add_edge(graph, start, whole, match.distance, cost + costs->length[whole - start]);
}

/* Finds the first pixel that starts at or after `node`, or else the end of the band. */
ALWAYS_INLINE size_t next_pixel(struct graph *graph, size_t node, size_t pixel_size)
{
    const struct band *band = &graph->chains->band;
    do {
        if (node >= graph->row_end) {
            size_t position = graph->origin + node;
            graph->row_end = band_row_end(band, position) - graph->origin;
            node += !band_column(band, position);
        }
        node += (graph->row_end - node) % pixel_size;
    } while (node == graph->row_end && node < graph->band_end);
    return node;
}

ALWAYS_INLINE size_t next_reached(const struct graph *graph, size_t node)
{
    const uint64_t *reached = graph->room->reached;
    size_t word = node / 64;
    uint64_t bits = reached[word] & UINT64_MAX << node % 64;
    while (!bits)
        bits = reached[++word];
    return word * 64 + (size_t)__builtin_ctzll(bits);
}

/* Adds the edges that leave the nodes from `first` to `pixel`. */
ALWAYS_INLINE void add_edges(struct graph *graph, size_t first, size_t pixel, size_t pixel_size)
{
    uint32_t least_cost = cost_at(graph, first);
    for (size_t node = first; node < pixel; node++) {
        add_literal(graph, node);
        least_cost = (uint32_t)min_size(least_cost, cost_at(graph, node + 1));
    }
    bool is_behind = graph->farthest > pixel + pixel_size;
    bool is_outdone = is_behind && least_cost + MIN_SAVING >= cost_at(graph, graph->farthest);
    if (is_outdone || pixel == graph->band_end)
        return;
    add_literal(graph, pixel);
    struct token found[MAX_FOUND_MATCHES];
    size_t count =
        match_chains_find(graph->chains, graph->origin + pixel, graph->origin + graph->row_end,
                          token_before(graph, first).distance, found);
    for (size_t i = 0; i < count; i++)
        add_match(graph, first, pixel, found[i], pixel_size);
}

ALWAYS_INLINE void explore(struct graph *graph, size_t pixel_size)
{
    size_t end = min_size(PORTION_SIZE, graph->band_end), node = 0;
    while (node < end) {
        size_t pixel = next_pixel(graph, node, pixel_size);
        add_edges(graph, node, pixel, pixel_size);
        if (pixel == graph->band_end)
            return;
        node = next_reached(graph, pixel + 1);
    }
}

/* The way to the farthest node is seldom the best one near its end, so the last tokens are left
 * for the next portion to choose again. */
static size_t last_node(const struct graph *graph)
{
    size_t node = graph->farthest;
    if (node == graph->band_end)
        return node;
    while (node > PORTION_SIZE - MAX_MATCH_LENGTH)
        node -= token_before(graph, node).length;
    return node;
}

struct path cheapest_path(struct path_room *room, struct match_chains *chains,
                          const struct token_costs *costs, size_t start)
{
    const struct band *band = &chains->band;
    struct graph graph = {
        .room = room,
        .chains = chains,
        .costs = costs,
        .origin = start,
        .bytes = band_start(band) + start,
        .band_end = band_size(band) - start,
    };
    match_chains_link(chains, start + PORTION_SIZE + band->pixel_size);
    memset(room->nodes, 0xff, min_size(graph.band_end + 1, PORTION_NODES) * sizeof *room->nodes);
    memset(room->reached, 0, sizeof room->reached);
    room->nodes[0] = 0;
    if (band->pixel_size == 1)
        explore(&graph, 1);
    else if (band->pixel_size == 3)
        explore(&graph, 3);
    else
        explore(&graph, 4);

    size_t last = last_node(&graph), first_token = PORTION_NODES;
    for (size_t node = last; node; node -= room->tokens[first_token].length)
        room->tokens[--first_token] = token_before(&graph, node);
    return (struct path){start, start + last, PORTION_NODES - first_token,
                         room->tokens + first_token};
}
