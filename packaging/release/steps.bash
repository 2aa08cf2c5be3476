# shellcheck shell=bash disable=SC2153,SC2154 # libraries.bash and toolchains.bash set the variables.
# The steps that recipes are written in. A recipe runs in its unpacked source, finds the libraries
# that it needs in $prefix, and installs into $stage. CFLAGS and the tools are in its environment.

# compile_archive NAME FLAG... -- FILE...: makes libNAME.a. This is for a library whose own build
# system cannot cross-compile, or has no way to leave out the parts that we do not use.
compile_archive() {
    local name=$1 compiler=$CC flags
    read -ra flags <<<"$CFLAGS"
    shift
    while [[ $1 != -- ]]; do
        flags+=("$1")
        shift
    done
    shift
    if [[ $1 == *.cc || $1 == *.cpp ]]; then
        # With these, the program needs no C++ library.
        compiler=$CXX
        flags+=(-std=c++11 -fno-exceptions -fno-rtti -fno-threadsafe-statics)
    fi
    printf '%s\n' "$@" | xargs -P "$jobs" -I {} "$compiler" "${flags[@]}" -c {} -o {}.o
    "$AR" qcsD "$stage/lib/lib$name.a" "${@/%/.o}"
}

# build_with_cmake FOLDER OPTION...
build_with_cmake() {
    local -A system_names=([linux]=Linux [windows]=Windows [macos]=Darwin)
    # For macOS, CMake insists on knowing an install_name_tool, which only shared libraries use.
    cmake -S "$1" -B objects -G 'Unix Makefiles' -DCMAKE_BUILD_TYPE=None -DBUILD_SHARED_LIBS=OFF \
        -DCMAKE_SYSTEM_NAME="${system_names[$system]}" -DCMAKE_SYSTEM_PROCESSOR="$cpu" \
        -DCMAKE_AR="$(command -v "$AR")" -DCMAKE_RANLIB="$(command -v "$RANLIB")" \
        -DCMAKE_RC_COMPILER="$host-windres" -DCMAKE_INSTALL_NAME_TOOL=/bin/false \
        -DCMAKE_INSTALL_PREFIX="$stage" -DCMAKE_INSTALL_LIBDIR:PATH=lib \
        -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_PREFIX_PATH=/ \
        -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY \
        -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER "${@:2}"
    cmake --build objects --parallel "$jobs"
    cmake --install objects
    # These name the folder of the build. describe() writes ones that do not.
    rm -rf "$stage"/lib/{cmake,pkgconfig}
}

# install_headers SUBFOLDER FILE...
install_headers() {
    install -D -m 644 -t "$stage/include/$1" "${@:2}"
}

# describe NAME LIBS [CFLAGS [REQUIRES]]: writes the file that pkg-config reads. In CFLAGS, -I/x
# means the subfolder x of the headers.
describe() {
    local cflags=${3-}
    mkdir -p "$stage/lib/pkgconfig"
    cat >"$stage/lib/pkgconfig/$1.pc" <<END
prefix=\${pcfiledir}/../..
Name: $1
Description: $1, static
Version: $upstream_version
Requires: ${4-}
Libs: -L\${prefix}/lib $2
Cflags: -I\${prefix}/include ${cflags//-I\//-I\$\{prefix\}/include/}
END
}

# edit FILE SED_SCRIPT: fails if that changes nothing, since the source is then not as expected.
edit() {
    sed -E -i.unedited "$2" "$1"
    if cmp -s "$1" "$1.unedited"; then
        fail "nothing in $1 matches $2"
    fi
}
