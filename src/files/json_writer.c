#include "files/json_writer.h"

#include "base/character.h"
#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_gen.h>

struct json_writer {
    yajl_gen generator;
    struct byte_sink *out;
    bool indented;
};

/* yajl has escaped the ASCII controls, and cuts its output only at those and at quotes. */
static void print(void *context, const char *text, size_t size)
{
    struct byte_sink *out = context;
    for (const char *end = text + size; text < end;) {
        if ((unsigned char)*text < 0x7f && *text != '<') {
            sink_append(out, text++, 1);
            continue;
        }
        struct character character = character_at(text, (size_t)(end - text));
        if (!character.is_valid)
            sink_text(out, REPLACEMENT_CHARACTER);
        else if (character.is_control || *text == '<')
            sink_format(out, "\\u%04x", character.code);
        else
            sink_append(out, text, character.size);
        text += character.size;
    }
}

struct json_writer *json_writer_new(struct byte_sink *out, bool indented)
{
    struct json_writer *json = allocate(1, sizeof *json);
    *json = (struct json_writer){yajl_gen_alloc(NULL), out, indented};
    if (!json->generator)
        memory_exhausted();
    yajl_gen_config(json->generator, yajl_gen_print_callback, print, out);
    yajl_gen_config(json->generator, yajl_gen_beautify, (int)indented);
    yajl_gen_config(json->generator, yajl_gen_indent_string, "  ");
    json_begin_object(json, NULL);
    return json;
}

void json_writer_finish(struct json_writer *json)
{
    json_end_object(json);
    if (!json->indented)
        sink_text(json->out, "\n");
    yajl_gen_free(json->generator);
    free(json);
}

static void write_string(yajl_gen generator, const char *text)
{
    yajl_gen_string(generator, (const unsigned char *)text, strlen(text));
}

/* Writes the key, if any, and returns the generator for its value. */
static yajl_gen member(struct json_writer *json, const char *key)
{
    if (key)
        write_string(json->generator, key);
    return json->generator;
}

void json_begin_object(struct json_writer *json, const char *key)
{
    yajl_gen_map_open(member(json, key));
}

void json_end_object(struct json_writer *json)
{
    yajl_gen_map_close(json->generator);
}

void json_begin_array(struct json_writer *json, const char *key)
{
    yajl_gen_array_open(member(json, key));
}

void json_end_array(struct json_writer *json)
{
    yajl_gen_array_close(json->generator);
}

void json_string(struct json_writer *json, const char *key, const char *text)
{
    if (text)
        write_string(member(json, key), text);
    else
        json_null(json, key);
}

/* The library would call sprintf(), which is most of the cost of a long list of numbers. */
void json_integer(struct json_writer *json, const char *key, int64_t value)
{
    char text[sizeof "-9223372036854775808"];
    size_t start = sizeof text;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        text[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        text[--start] = '-';
    yajl_gen_number(member(json, key), text + start, sizeof text - start);
}

void json_real(struct json_writer *json, const char *key, double value)
{
    char digits[32];
    int length = snprintf(digits, sizeof digits, "%.15g", value);
    if (isfinite(value))
        yajl_gen_number(member(json, key), digits, (size_t)length);
    else
        json_null(json, key);
}

void json_bool(struct json_writer *json, const char *key, bool value)
{
    yajl_gen_bool(member(json, key), value);
}

void json_null(struct json_writer *json, const char *key)
{
    yajl_gen_null(member(json, key));
}

void json_integers(struct json_writer *json, const char *key, const int64_t *values, size_t count)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++)
        json_integer(json, NULL, values[i]);
    json_end_array(json);
}

void json_strings(struct json_writer *json, const char *key, const char *const *texts, size_t count)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++)
        json_string(json, NULL, texts[i]);
    json_end_array(json);
}

void json_position(struct json_writer *json, const char *key, struct position position)
{
    json_integers(json, key, (int64_t[]){position.x, position.y}, 2);
}

void json_box(struct json_writer *json, const char *key, struct rect box)
{
    int64_t values[] = {box.left, box.top, rect_width(box), rect_height(box)};
    json_integers(json, key, values, COUNT_OF(values));
}
