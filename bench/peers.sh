# Finds the peer allocators, for the benchmarks. Each is from the Debian package that is named.

# peer_path NAME: prints the path of mimalloc, tcmalloc or jemalloc, or says that it is missing.
peer_path() {
    case $1 in
    mimalloc) file=libmimalloc.so.2 package=libmimalloc2.0 ;;
    tcmalloc) file=libtcmalloc_minimal.so.4 package=libtcmalloc-minimal4 ;;
    jemalloc) file=libjemalloc.so.2 package=libjemalloc2 ;;
    esac
    path=$(${CC:-cc} -print-file-name="$file")
    if [ ! -f "$path" ]; then
        echo "$1 is skipped: it needs the package $package" >&2
        return 1
    fi
    echo "$path"
}
