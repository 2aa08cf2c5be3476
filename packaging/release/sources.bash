# shellcheck shell=bash disable=SC2154 # scripts/release sets $cache.
# Debian's source packages, fetched by apt and unpacked with their patches. Apt works on a list and
# an index of our own, in the cache, so the machine's are left alone and root is not needed.

# Prints this machine's Debian repositories as deb-src lines.
source_repositories() {
    # shellcheck disable=SC2016 # Apt expands these fields.
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Identifier: Packages' 'Origin: Debian' 'Component: main' | sort -u
}

# private_apt COMMAND ARGUMENT...: runs apt-get or apt-cache on our own list.
private_apt() {
    local state=$cache/apt
    "$1" -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state/cache" \
        -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

# Refreshes the index, so that a release has the latest security patches.
update_source_index() {
    local state=$cache/apt
    mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
    source_repositories >"$state/sources.list"
    if [[ ! -s $state/sources.list ]]; then
        fail "the libraries come from Debian's source packages, but apt knows no Debian" \
            "repository here. Run this on Debian 12, or in a container of it, after apt-get update."
    fi
    private_apt apt-get update -qq
}

# source_version PACKAGE: prints the newest version on offer.
source_version() {
    local version newest=
    for version in $(private_apt apt-cache showsrc --only-source "$1" | sed -n 's/^Version: //p'); do
        if dpkg --compare-versions "$version" gt "$newest"; then
            newest=$version
        fi
    done
    [[ $newest ]] || fail "apt finds no source package named $1."
    echo "$newest"
}

# fetch_source PACKAGE VERSION FOLDER: unpacks it as FOLDER, which must not exist.
fetch_source() {
    local downloads=$cache/sources/$1-${2#*:}
    mkdir -p "$downloads"
    # Apt checks the files against the signed index, and keeps those that are already right.
    (cd "$downloads" && private_apt apt-get source -qq --download-only --only-source "$1=$2")
    dpkg-source --no-check --no-copy --extract "$downloads"/*.dsc "$3"
}
