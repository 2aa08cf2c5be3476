# shellcheck shell=bash disable=SC2154 # scripts/release and toolchains.bash set the variables.
# Builds the libraries of one target, or takes them from the cache, and gathers them in $prefix.
#
# recipes/NAME.bash is the recipe of Debian's source package NAME. It sets `needs` to the recipes
# that it builds on and `licences` to the source's own licence files, and defines build(). Files of
# ours that it uses are in the folder recipes/NAME.

# Each comes after those that it needs.
recipes=(zlib libdeflate libzstd yajl pcre2 utf8proc musl libpng1.6 libjpeg-turbo
    libwebp giflib libstb xxhash brotli freetype graphite2 harfbuzz fribidi raqm libxml2 fontconfig)
recipe_folder=$PWD/packaging/release/recipes

# Sets `libraries_key`, which changes whenever any library does.
gather_libraries() {
    local name version entry
    local -A keys
    rm -rf "$prefix"
    mkdir -p "$prefix"
    for name in "${recipes[@]}"; do
        version=$(source_version "$name")
        keys[$name]=$(library_key "$name" "$version")
        entry=$cache/$target/libraries/$name@${keys[$name]}
        if [[ ! -d $entry ]]; then
            echo "Building $name $version"
            build_library "$name" "$version" "$entry"
        fi
        cp -a "$entry/." "$prefix"
    done
    # shellcheck disable=SC2034 # program.bash reads it.
    libraries_key=$(printf '%s\n' "${keys[@]}" | sort | digest)
}

digest() {
    sha256sum | cut -c 1-16
}

# library_key NAME VERSION: a digest of all that decides the result. Functions are taken as the
# shell prints them, so rewording a comment builds nothing again.
library_key() (
    local need steps
    # shellcheck source=/dev/null
    source "$recipe_folder/$1.bash"
    mapfile -t steps < <(sed -n 's/() {$//p' "$recipe_folder/../steps.bash")
    {
        echo "$2 $toolchain_version ${target_cflags[*]} ${licences[*]}"
        declare -f build run_recipe "${steps[@]}"
        if [[ -d $recipe_folder/$1 ]]; then
            cat "$recipe_folder/$1"/*
        fi
        for need in "${needs[@]}"; do
            echo "${keys[$need]}"
        done
    } | digest
)

# build_library NAME VERSION ENTRY: the entry appears only when it is whole, and replaces older ones.
build_library() {
    local work=$cache/$target/work status
    local stage=$work/stage
    rm -rf "$work"
    mkdir -p "$stage"/{include,lib} "$(dirname "$3")"
    # Testing the subshell with `if` or `||` would switch off `set -e` inside it.
    set +e
    (
        set -e
        fetch_source "$1" "$2" "$work/source"
        cd "$work/source"
        run_recipe "$1" "$2"
        check_archives
    ) >"$work/log" 2>&1
    status=$?
    set -e
    if ((status)); then
        tail -n 30 "$work/log" >&2
        fail "$1 did not build for $target. The whole log is $work/log."
    fi
    rm -rf "${3%@*}"@*
    mv "$stage" "$3"
    rm -rf "$work"
}

# If an archive were missing, the linker would silently take this machine's own.
check_archives() {
    local option
    sed -n 's/^Libs: //p' "$stage"/lib/pkgconfig/*.pc | tr ' ' '\n' | while read -r option; do
        if [[ $option == -l* && $option != -lm && ! -f $stage/lib/lib${option#-l}.a ]]; then
            fail "the recipe names $option, but installed no such library."
        fi
    done
}

# run_recipe NAME VERSION
run_recipe() {
    local upstream_version=${2#*:}
    upstream_version=${upstream_version%%[!0-9.]*}
    upstream_version=${upstream_version%.}
    unset CPPFLAGS LDFLAGS MAKEFLAGS PKG_CONFIG_PATH
    export CC CXX AR RANLIB PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig
    export CFLAGS="-O2 -DNDEBUG ${target_cflags[*]} -ffile-prefix-map=$cache=. -I$prefix/include"
    # shellcheck source=/dev/null
    source "$recipe_folder/$1.bash"
    build
    rm -rf "${stage:?}"/{bin,share}
    install -D -m 644 -t "$stage/licences/$1" debian/copyright "${licences[@]}"
    echo "$2" >"$stage/licences/$1/version"
}
