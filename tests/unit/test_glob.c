#include "base/glob.h"
#include "support.h"

#include <fnmatch.h>

static const char *random_text(struct arena *arena, struct random *random, const char *const *parts,
                               size_t part_count)
{
    const char *text = "";
    for (int64_t count = random_between(random, 0, 5); count; count--)
        text = arena_format(arena, "%s%s", text, parts[random_word(random) % part_count]);
    return text;
}

static void globs_agree_with_the_c_library_on_ascii(void **state)
{
    static const char *const globs[] = {
        "a", "b", "/", "*", "*", "?", "[ab]", "[!a]", "[]-b]", "[[:digit:]/]", "\\*"};
    static const char *const texts[] = {"a", "b", "/", "1", "]", "*"};
    (void)state;
    struct random random = {1};
    int match_count = 0;
    for (int trial = 0; trial < 20000; trial++) {
        struct arena arena = {0};
        const char *glob = random_text(&arena, &random, globs, COUNT_OF(globs));
        const char *text = random_text(&arena, &random, texts, COUNT_OF(texts));
        assert_int_equal(glob_matches(glob, text, GLOB_ANY_TEXT), !fnmatch(glob, text, 0));
        assert_int_equal(glob_matches(glob, text, GLOB_PATH), !fnmatch(glob, text, FNM_PATHNAME));
        match_count += glob_matches(glob, text, GLOB_PATH);
        arena_free(&arena);
    }
    assert_true(match_count > 1000);
}

static void a_wildcard_takes_a_whole_character(void **state)
{
    (void)state;
    assert_true(glob_matches("d?cor", "décor", GLOB_ANY_TEXT));
    assert_false(glob_matches("d??cor", "décor", GLOB_ANY_TEXT));
    assert_true(glob_matches("[а-я]1", "к1", GLOB_ANY_TEXT));
    assert_true(glob_matches("[x", "[x", GLOB_ANY_TEXT));
}

int run_glob_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(globs_agree_with_the_c_library_on_ascii),
        cmocka_unit_test(a_wildcard_takes_a_whole_character),
    };
    return cmocka_run_group_tests_name("globs", tests, NULL, NULL);
}
