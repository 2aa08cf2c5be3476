#!/usr/bin/env bats
# The Makefile's targets for users.

load helpers

# Takes the program as it is, so that nothing is rebuilt, and ignores any make that runs the tests.
project_make() {
    MAKEFLAGS='' make --silent -C "$REPO" -o "$TMRENDER" BUILD="${TMRENDER%/*}" "$@"
}

@test "install and uninstall honour PREFIX and DESTDIR" {
    project_make install PREFIX=/opt/maps DESTDIR="$PWD/the stage"
    diff <(find 'the stage' -type f ! -path '*/man/*' -printf '%m %P\n' | LC_ALL=C sort) - <<'END'
644 opt/maps/share/bash-completion/completions/tmrender
644 opt/maps/share/doc/tmrender/copyright
644 opt/maps/share/doc/tmrender/copyright.DejaVu
644 opt/maps/share/doc/tmrender/copyright.Leaflet
644 opt/maps/share/fish/vendor_completions.d/tmrender.fish
644 opt/maps/share/tmrender/tmrender.js
644 opt/maps/share/zsh/site-functions/_tmrender
755 opt/maps/bin/tmrender
END
    for page in "$REPO"/man/*; do
        [[ -s "the stage/opt/maps/share/man/man${page##*.}/${page##*/}" ]]
    done
    grep -q 'Bitstream' 'the stage/opt/maps/share/doc/tmrender/copyright.DejaVu'
    grep -q 'Agafonkin' 'the stage/opt/maps/share/doc/tmrender/copyright.Leaflet'
    TMRENDER='the stage/opt/maps/bin/tmrender' renders_like expected.png map.tmx
    project_make uninstall PREFIX=/opt/maps DESTDIR="$PWD/the stage"
    [[ -z $(find 'the stage' -type f) ]]
}

@test "the default prefix is /usr/local" {
    unset PREFIX
    project_make install DESTDIR="$PWD/stage"
    cmp stage/usr/local/bin/tmrender "$TMRENDER"
}

@test "a missing library or font is named by its package" {
    mkdir empty
    ends_with 0 '' project_make check-packages
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$PWD/empty \
        ends_with 2 'Missing packages*libdeflate-dev*libxml2-dev*scripts/quickstart*' project_make check-packages
    ends_with 2 'Missing packages*: fonts-dejavu-core fonts-dejavu-extra?Install*' \
        project_make check-packages DEJAVU_DIR="$PWD/empty"
}

@test "the program, its man page and the changelog give one version" {
    project_make install DESTDIR="$PWD/stage" PREFIX=
    version=$("$TMRENDER" --version | head -n 1)
    assert_like "$(grep '^\.TH' stage/share/man/man1/tmrender.1)" "*\"$version\"*"
    grep -qFx "## ${version#tmrender }" "$REPO/CHANGELOG.md"
}

@test "the program is hardened" {
    elf=$(readelf --wide --program-headers --dynamic --dyn-syms "$TMRENDER")
    grep -q 'FLAGS_1.* PIE' <<<"$elf"
    grep -q 'GNU_RELRO' <<<"$elf"
    grep -q 'BIND_NOW' <<<"$elf"
    grep -q 'GNU_STACK.* RW ' <<<"$elf"
    skip_if_static 'the rest is seen only in the functions that a program imports'
    grep -q '__stack_chk_fail' <<<"$elf"
    [[ ${TMRENDER_SANITIZED:-} == 1 ]] || grep -q 'printf_chk' <<<"$elf"
}

@test "the program replaces no function of a library but the allocator's" {
    skip_if_sanitized 'sanitizers replace many'
    skip_if_static 'it exports nothing'
    assert_like "$(nm --dynamic --defined-only "$TMRENDER" | awk '$2 == "T" { print $3 }' | xargs)" \
        'calloc malloc realloc'
}

# symbols_with MAKE_SETTING...: compiles one file and lists the functions that it calls.
symbols_with() {
    rm -rf scratch
    project_make BUILD="$PWD/scratch" "$@" "$PWD/scratch/src/base/error.o" >/dev/null &&
        nm --undefined-only scratch/src/base/error.o
}

@test "fortifying gives way to -O0, sanitizers and a packager's own choice" {
    ends_with 0 '*printf_chk*' symbols_with CFLAGS='-O2 -Werror'
    ends_with 0 '*printf_chk*' symbols_with CFLAGS='-O2 -Werror' CPPFLAGS='-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3'
    ends_with 0 '* vsnprintf*' symbols_with CFLAGS='-O2 -Werror' CPPFLAGS=-U_FORTIFY_SOURCE
    ends_with 0 '* vsnprintf*' symbols_with CFLAGS='-O2 -O0 -Werror'
    [[ $(project_make --dry-run BUILD="$PWD/none" CFLAGS='-O1 -fsanitize=address') != *FORTIFY* ]]
}

@test "a packager's flags come after the project's" {
    commands=$(CPPFLAGS=-DTHEIRS CFLAGS=-O2 LDFLAGS=-Wl,-z,lazy project_make --dry-run BUILD="$PWD/none")
    assert_like "$(grep -m 1 -e ' -c ' <<<"$commands")" '* -fstack-protector-strong * -DTHEIRS -O2 *'
    assert_like "$(grep -e "-o $PWD/none/tmrender " <<<"$commands")" '* -O2 *,now* -Wl,-z,lazy *'
}
