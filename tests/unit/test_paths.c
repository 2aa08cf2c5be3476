#include "files/path.h"
#include "support.h"

#include <string.h>

static void a_path_loses_its_dots_and_detours(void **state)
{
    (void)state;
    static const struct {
        const char *path, *normal, *kept_inside;
    } cases[] = {
        {"", "", ""},
        {"./", ".", ""},
        {"a/..", ".", ""},
        {"/", "/", ""},
        {"./a//b/./c", "a/b/c", "a/b/c"},
        {"a/b/", "a/b/", "a/b"},
        {"a/b/c/../../d", "a/d", "a/d"},
        {"a/b/..", "a/", "a"},
        {"../../a/../b", "../../b", "b"},
        {"a/../..", "..", ""},
        {"/../a", "/../a", "a"},
        {".../.a/..b/../c", ".../.a/c", ".../.a/c"},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(path_normalize(&arena, cases[i].path, ANY_DETOUR), cases[i].normal);
        assert_string_equal(path_kept_inside(&arena, cases[i].path), cases[i].kept_inside);
    }
    arena_free(&arena);
}

static bool is_other_than(const void *link, const char *folder)
{
    return strcmp(folder, link) != 0;
}

static void a_detour_stays_unless_the_test_allows_it(void **state)
{
    (void)state;
    struct arena arena = {0};
    struct detour_test test = {is_other_than, "a/link"};
    assert_string_equal(path_normalize(&arena, "a/link/b/../../../c", test), "a/link/../../c");
    assert_string_equal(path_normalize(&arena, "b/link/../c", test), "b/c");
    arena_free(&arena);
}

int run_path_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_loses_its_dots_and_detours),
        cmocka_unit_test(a_detour_stays_unless_the_test_allows_it),
    };
    return cmocka_run_group_tests_name("paths", tests, NULL, NULL);
}
