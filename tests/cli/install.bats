#!/usr/bin/env bats
# The Makefile's targets for users.

load helpers

# Takes the program as it is, so that nothing is rebuilt, and ignores any make that runs the tests.
project_make() {
    MAKEFLAGS='' make --silent -C "$REPO" -o "$TMRENDER" BUILD="${TMRENDER%/*}" "$@"
}

@test "install and uninstall honour PREFIX and DESTDIR" {
    project_make install PREFIX=/opt/maps DESTDIR="$PWD/the stage"
    diff <(find 'the stage' -type f -printf '%m %P\n' | sort) - <<'END'
644 opt/maps/share/man/man1/tmrender.1
755 opt/maps/bin/tmrender
END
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
        ends_with 2 'Missing packages*libxml2-dev*libisal-dev*scripts/quickstart*' project_make check-packages
    ends_with 2 'Missing packages*: fonts-dejavu-core fonts-dejavu-extra?Install*' \
        project_make check-packages DEJAVU_DIR="$PWD/empty"
}
