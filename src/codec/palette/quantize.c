/* The cluster with the largest squared error is cut at its mean, again and again. A few rounds of
 * k-means then settle the clusters' borders. */
#include "codec/palette/quantize.h"

#include "base/color.h"

enum { MAX_COLORS = 256, SETTLING_ROUNDS = 3 };

/* How much the eye makes of an error in red, green and blue. */
static const int32_t importance[3] = {3, 4, 2};

struct sums {
    int64_t weight, channels[3];
};

struct cluster {
    struct color_sample *first, *end;
    struct sums sums;
    int64_t error;
    uint32_t mean;
    int widest_channel;
};

static void add_sample(struct sums *sums, const struct color_sample *sample)
{
    sums->weight += sample->weight;
    for (int channel = 0; channel < 3; channel++)
        sums->channels[channel] += sample->weight * sample->channels[channel];
}

static uint32_t mean_color(struct sums sums)
{
    uint32_t color = COLOR_OPAQUE;
    for (int channel = 0; channel < 3; channel++)
        color |= (uint32_t)((sums.channels[channel] + sums.weight / 2) / sums.weight)
                 << 8 * channel;
    return color;
}

static struct cluster cluster_of(struct color_sample *first, struct color_sample *end)
{
    struct cluster cluster = {.first = first, .end = end};
    add_sample(&cluster.sums, first);
    for (const struct color_sample *sample = first + 1; sample < end; sample++)
        add_sample(&cluster.sums, sample);
    cluster.mean = mean_color(cluster.sums);
    int64_t errors[3] = {0};
    for (int channel = 0; channel < 3; channel++) {
        for (const struct color_sample *sample = first; sample < end; sample++) {
            int64_t distance =
                sample->channels[channel] - (int64_t)channel_of(cluster.mean, channel);
            errors[channel] += importance[channel] * distance * distance * sample->weight;
        }
        cluster.error += errors[channel];
        if (errors[channel] > errors[cluster.widest_channel])
            cluster.widest_channel = channel;
    }
    return cluster;
}

/* The cluster has an error, so there are samples on both sides of its exact mean. */
static void split(struct cluster *cluster, struct cluster *other)
{
    int channel = cluster->widest_channel;
    struct color_sample *middle = cluster->first;
    for (struct color_sample *sample = cluster->first; sample < cluster->end; sample++) {
        if (sample->channels[channel] * cluster->sums.weight <= cluster->sums.channels[channel]) {
            struct color_sample low = *sample;
            *sample = *middle;
            *middle++ = low;
        }
    }
    *other = cluster_of(middle, cluster->end);
    *cluster = cluster_of(cluster->first, middle);
}

static void choose_nearest(struct color_sample *samples, size_t count, const uint32_t *colors,
                           size_t color_count)
{
    /* The search vectorises because the channels lie apart and each distance carries its index. */
    int16_t planes[3][MAX_COLORS];
    for (int channel = 0; channel < 3; channel++)
        for (size_t i = 0; i < MAX_COLORS; i++)
            planes[channel][i] = (int16_t)channel_of(colors[i < color_count ? i : 0], channel);
    for (struct color_sample *sample = samples; sample < samples + count; sample++) {
        int32_t best = INT32_MAX;
        for (int32_t i = 0; i < MAX_COLORS; i++) {
            int32_t distance = 0;
            for (int channel = 0; channel < 3; channel++) {
                int16_t gap = (int16_t)(planes[channel][i] - sample->channels[channel]);
                distance += (int16_t)(importance[channel] * gap) * gap;
            }
            distance = distance * MAX_COLORS + i;
            best = distance < best ? distance : best;
        }
        sample->choice = (uint8_t)(best % MAX_COLORS);
    }
}

static void move_to_means(const struct color_sample *samples, size_t count, uint32_t *colors)
{
    struct sums sums[MAX_COLORS] = {0};
    for (size_t i = 0; i < count; i++)
        add_sample(&sums[samples[i].choice], &samples[i]);
    for (size_t i = 0; i < MAX_COLORS; i++)
        if (sums[i].weight)
            colors[i] = mean_color(sums[i]);
}

size_t quantize(struct color_sample *samples, size_t count, uint32_t *colors, size_t room)
{
    struct cluster clusters[MAX_COLORS] = {cluster_of(samples, samples + count)};
    size_t color_count = 1;
    for (; color_count < room; color_count++) {
        struct cluster *worst = clusters;
        for (size_t i = 1; i < color_count; i++)
            if (clusters[i].error > worst->error)
                worst = &clusters[i];
        if (!worst->error)
            break;
        split(worst, &clusters[color_count]);
    }
    for (size_t i = 0; i < color_count; i++)
        colors[i] = clusters[i].mean;
    choose_nearest(samples, count, colors, color_count);
    for (int round = 0; round < SETTLING_ROUNDS; round++) {
        move_to_means(samples, count, colors);
        choose_nearest(samples, count, colors, color_count);
    }
    return color_count;
}
