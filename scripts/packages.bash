# shellcheck shell=bash
# Installs Debian or Ubuntu packages for the scripts beside this file.

# install_packages NAME...: installs those that are missing, through sudo if need be.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here, so I assume the equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}"
    # One unreachable source fails the update, though the others may hold all that is needed.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# The compiler, the libraries that the Makefile names, and librsvg, which is loaded on demand.
install_build_packages() {
    local libraries
    install_packages make gcc libc6-dev
    read -ra libraries < <(make --silent --no-print-directory print-packages)
    install_packages "${libraries[@]}" librsvg2-2
}
