# shellcheck shell=bash disable=SC2154 # scripts/release and the files beside this set the variables.
# Lays out what users download, in build/release: a folder and an archive for each target, and
# SHA256SUMS.

release_folder=build/release

# pack_release VERSION: packs $program.
pack_release() {
    local name=tmrender-$1-$target
    local folder=$release_folder/$name
    rm -rf "$folder" "$folder.zip" "$folder.tar.gz"
    install -D -t "$folder" "$program"
    install -m 644 -t "$folder" README.md CHANGELOG.md LICENSE packaging/tiled/tmrender.js
    install -D -m 644 -t "$folder/man" "$(dirname "$program")"/*.[17]
    cp -r completions docs "$folder"
    copy_licences "$folder/licences"
    chmod -R u=rwX,go=rX "$folder"
    make_archive "$name"
}

# copy_licences FOLDER
copy_licences() {
    local package licence
    cp -r "$prefix/licences" "$1"
    cp packaging/release/licences.txt "$1/README.txt"
    install -D -m 644 "$(make_variable DEJAVU_LICENSE)" "$1/dejavu/copyright"
    install -D -m 644 "$(make_variable LEAFLET_LICENSE)" "$1/leaflet/copyright"
    for package in "${runtime_packages[@]}"; do
        install -D -m 644 "/usr/share/doc/$package/copyright" "$1/$package/copyright"
        dpkg-query -W -f '${source:Package} ${source:Version}\n' "$package" | sort -u >"$1/$package/version"
    done
    if [[ $system == macos ]]; then
        install -D -m 644 -t "$1/zig" "$cache/zig-$zig_version/LICENSE"
    fi
    # Debian's copyright files cite the common licences by path instead of quoting them.
    for licence in /usr/share/common-licenses/*; do
        if grep -rqF "$licence" "$1"; then
            install -D -m 644 -t "$1/common-licenses" "$licence"
        fi
    done
}

# make_archive NAME: the same files give the same bytes, whoever packs them and whenever.
make_archive() (
    local committed
    if [[ -e .git ]]; then committed=$(git log -1 --format=%ct); else committed=$(stat -c %Y Makefile); fi
    cd "$release_folder" || exit
    find "$1" -exec touch --date "@${SOURCE_DATE_EPOCH:-$committed}" {} +
    if [[ $system == windows ]]; then
        find "$1" | LC_ALL=C sort | TZ=UTC zip --quiet -9 -X -@ "$1.zip"
    else
        tar --create --sort=name --owner=0 --group=0 --numeric-owner "$1" | gzip -9n >"$1.tar.gz"
    fi
)

# write_checksums VERSION: of all its archives, including those of earlier runs.
write_checksums() (
    shopt -s nullglob
    cd "$release_folder" || exit
    sha256sum "tmrender-$1"-*.{tar.gz,zip} >SHA256SUMS
)
