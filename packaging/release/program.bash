# shellcheck shell=bash disable=SC2154 # scripts/release and the files beside this set the variables.
# Builds tmrender for one target with the project's Makefile, on the libraries in $prefix.

# Sets `program` to the file that it makes.
build_program() {
    local objects=build/release-objects/$target
    local key="$libraries_key ${target_ldflags[*]}"
    program=$objects/tmrender
    [[ $system != windows ]] || program+=.exe

    # Make does not notice a change of compiler, flags or libraries.
    if [[ ! -e $objects/key || $(<"$objects/key") != "$key" ]]; then
        rm -rf "$objects"
        mkdir -p "$objects"
        echo "$key" >"$objects/key"
    fi
    # The target's flags harden the program, in place of the Makefile's, which suit only Linux.
    PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig PKG_CONFIG_PATH='' \
        make --silent --jobs "$jobs" all BUILD="$objects" \
        SYSTEM="$system" STATIC=1 CC="$CC" PKG_CONFIG=pkg-config \
        CPPFLAGS= CFLAGS="-O3 ${target_cflags[*]}" LDFLAGS="${target_ldflags[*]}" LDLIBS= \
        HARDENING_CFLAGS= HARDENING_LDFLAGS= >/dev/null
}

# make_variable NAME: prints its value in the Makefile.
make_variable() {
    make --silent --no-print-directory --eval "print-variable: ; @echo \$($1)" print-variable
}
