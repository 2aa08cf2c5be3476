/* The core reads only through a file source and writes only through a sink, so it can draw a world
 * that is on no disk. */
#include "base/color.h"
#include "codec/decode.h"
#include "files/file_source.h"
#include "raster/picture.h"
#include "render/session.h"
#include "support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER "nowhere/"
#define RED 0xff0000ffU
#define GREEN 0xff00ff00U
#define BLUE 0xffff0000U

enum { WORLD, LISTED_MAP, FOUND_MAP, TILESET, TEMPLATE, ATLAS, FILE_COUNT };

/* One folder of files in memory. */
struct memory_files {
    struct file_source source;
    struct memory_file {
        const char *name;
        struct bytes content;
        uint64_t version;
    } files[FILE_COUNT];
};

static const struct memory_file *find_file(const struct file_source *source, const char *path)
{
    const struct memory_file *files = ((const struct memory_files *)source)->files;
    errno = ENOENT;
    if (strncmp(path, FOLDER, strlen(FOLDER)) != 0)
        return NULL;
    for (size_t i = 0; i < FILE_COUNT; i++)
        if (!strcmp(path + strlen(FOLDER), files[i].name))
            return &files[i];
    return NULL;
}

static bool get_status(const struct file_source *source, const char *path, enum link_rule rule,
                       struct file_status *status)
{
    (void)rule;
    if (!strcmp(path, FOLDER) || !strcmp(path, "nowhere")) {
        *status = (struct file_status){.type = FILE_FOLDER};
        return true;
    }
    const struct memory_file *file = find_file(source, path);
    if (file)
        *status = (struct file_status){
            .type = FILE_REGULAR, .identity.inode = (uintptr_t)file, .version = file->version};
    return file;
}

static bool list_folder(const struct file_source *source, const char *folder, name_visitor visit,
                        void *context)
{
    assert_string_equal(folder, FOLDER);
    for (size_t i = 0; i < FILE_COUNT; i++)
        visit(context, ((const struct memory_files *)source)->files[i].name);
    return true;
}

static struct byte_source *open_file(const struct file_source *source, const char *path,
                                     struct error *err)
{
    const struct memory_file *file = find_file(source, path);
    if (!file) {
        error_set(err, "there is no such file");
        return NULL;
    }
    struct bytes copy = {0};
    bytes_append(&copy, file->content.items, file->content.count);
    return byte_source_of_bytes(copy);
}

static void save(struct memory_file *file, const char *name, const void *content, size_t size)
{
    file->name = name;
    file->content.count = 0;
    bytes_append(&file->content, content, size);
    file->version++;
}

static void save_text(struct memory_file *file, const char *name, const char *text)
{
    save(file, name, text, strlen(text));
}

static void copy_colors(void *colors, int worker, struct rect area, unsigned char *out,
                        size_t stride)
{
    (void)worker;
    (void)stride;
    memcpy(out, (uint32_t *)colors + area.left, (size_t)rect_width(area) * sizeof(uint32_t));
}

static struct bytes encode(const struct pixel_source *source)
{
    struct error err;
    struct byte_sink sink = {0};
    assert_true(image_encode(source, &(struct encode_options){.threads = 1}, &sink, &err));
    return sink.held;
}

/* Each of its two tiles is one pixel. */
static void save_atlas(struct memory_files *memory, uint32_t first, uint32_t second)
{
    uint32_t colors[] = {first, second};
    struct bytes png = encode(&(struct pixel_source){.width = 2,
                                                     .height = 1,
                                                     .pixel_format = PIXELS_RGBA,
                                                     .context = colors,
                                                     .fill = copy_colors});
    save(&memory->files[ATLAS], "atlas.png", png.items, png.count);
    free(png.items);
}

/* The listed map has one cell. The map that the pattern finds has one tile object beside that. */
static void save_world(struct memory_files *memory)
{
    save_text(&memory->files[WORLD], "a.world",
              "{\"maps\": [{\"fileName\": \"west.tmx\", \"x\": 0, \"y\": 0}], \"patterns\": "
              "[{\"regexp\": \"at_(\\\\d)_(\\\\d)\"}]}");
    save_text(&memory->files[LISTED_MAP], "west.tmx",
              "<map orientation='orthogonal' width='1' height='1' tilewidth='1' tileheight='1'>"
              "<tileset firstgid='1' source='TILES.tsx'/>"
              "<layer width='1' height='1'><data encoding='csv'>1</data></layer></map>");
    save_text(&memory->files[FOUND_MAP], "at_1_0.tmx",
              "<map orientation='orthogonal' width='1' height='1' tilewidth='1' tileheight='1'>"
              "<objectgroup><object template='thing.tx' x='0' y='1'/></objectgroup></map>");
    save_text(&memory->files[TILESET], "tiles.tsx",
              "<tileset tilewidth='1' tileheight='1'><image source='atlas.png'/></tileset>");
    save_text(&memory->files[TEMPLATE], "thing.tx",
              "<template><tileset firstgid='1' source='tiles.tsx'/><object gid='2'/></template>");
}

static void assert_world_shows(const struct memory_files *memory, struct shared_cache *cache,
                               uint32_t west, uint32_t east)
{
    struct error err;
    struct session *session =
        session_new(&(struct session_options){.files = &memory->source, .threads = 1}, cache);
    assert_true(session_load(session, FOLDER "a.world", &err));
    struct scene *scene = session_scene(session, &err);
    assert_non_null(scene);
    struct picture *picture = picture_new(scene, PIXELS_INDEXED, 1);
    struct bytes png = encode(picture_source(picture));

    struct bitmap bitmap = {0};
    assert_true(
        image_decode((struct encoded_image){.data = png.items, .size = png.count}, &bitmap, &err));
    assert_int_equal(bitmap.width, 2);
    assert_int_equal(bitmap.height, 1);
    assert_int_equal(bitmap.pixels[0], west);
    assert_int_equal(bitmap.pixels[1], east);
    free(bitmap.pixels);
    free(png.items);
    picture_free(picture);
    scene_free(scene);
    session_free(session);
}

static void a_world_is_drawn_from_memory_and_a_cache_follows_its_versions(void **state)
{
    (void)state;
    assert_false(file_exists(&disk_files, FOLDER));
    struct memory_files memory = {.source = {"memory", get_status, list_folder, open_file, NULL}};
    struct shared_cache *cache = shared_cache_new(1 << 20);
    save_world(&memory);
    save_atlas(&memory, RED, GREEN);
    assert_world_shows(&memory, cache, RED, GREEN);

    save_atlas(&memory, BLUE, RED);
    assert_world_shows(&memory, cache, BLUE, RED);

    save_text(&memory.files[TILESET], "tiles.tsx",
              "<tileset tilewidth='1' tileheight='1'><image source='atlas.png' trans='0000ff'/>"
              "</tileset>");
    assert_world_shows(&memory, cache, 0, RED);

    shared_cache_free(cache);
    for (size_t i = 0; i < FILE_COUNT; i++)
        free(memory.files[i].content.items);
}

int run_source_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_is_drawn_from_memory_and_a_cache_follows_its_versions),
    };
    return cmocka_run_group_tests_name("sources", tests, NULL, NULL);
}
