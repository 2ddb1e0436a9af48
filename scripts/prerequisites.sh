# Sourced by the other scripts.

library_packages=(libzstd-dev libjansson-dev zlib1g-dev libsqlite3-dev libarchive-dev libbz2-dev liblzma-dev libxxhash-dev)
build_packages=(gcc libc6-dev make cmake pkg-config libmicrohttpd-dev "${library_packages[@]}")
test_packages=(libcriterion-dev libh2-java libtomcat10-java junit5 sqlite3 musl-tools zstd zip xz-utils curl)
browser_packages=(chromium firefox-esr fonts-dejavu-core)
lint_packages=(clang-format-14 clang-tidy-14)
packaging_packages=(dpkg-dev file)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the named Debian packages that are missing.
need_packages() {
    command -v dpkg-query >/dev/null || return 0
    local package missing=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing missing packages: ${missing[*]}" >&2
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Prints the folder of a JDK 11 or later, if there is one.
find_jdk() {
    local javac home
    javac=$(command -v javac) && javac=$(readlink -f "$javac")
    for home in "${JAVA_HOME:-}" "${javac%/bin/javac}" /usr/lib/jvm/*; do
        if grep -qs SetHeapSamplingInterval "$home/include/jvmti.h"; then
            echo "$home"
            return
        fi
    done
}

# Usage: need_packaged_file PACKAGE PATH NAME
# Leaves one of a package's files in build/, without installing the package.
need_packaged_file() {
    local package=$1 path=$2 copy=build/$3
    [[ -s $copy ]] && return
    [[ -f $path ]] && cp "$path" "$copy" && return
    echo "Unpacking ${path##*/} from the package $package" >&2
    (cd build && apt-get download -qq "$package" 2>/dev/null) || { as_root apt-get update -qq && (cd build && apt-get download -qq "$package"); }
    dpkg-deb --fsys-tarfile build/"$package"_*.deb | tar -xO ".$path" >"$copy.part"
    chmod +x "$copy.part"
    mv "$copy.part" "$copy"
    rm build/"$package"_*.deb
}

# Installing this package would bring a desktop's worth of others.
need_visualvm_library() {
    need_packaged_file visualvm /usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar visualvm-heap.jar
}

# Installing this package would start a server that listens on every address.
need_prometheus() {
    need_packaged_file prometheus /usr/bin/prometheus prometheus
    need_packaged_file "$(apt-cache show promtool &>/dev/null && echo promtool || echo prometheus)" /usr/bin/promtool promtool
}
