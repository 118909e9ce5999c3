# The workloads of the benchmark, which the tests also run at a small scale. ROOT is the project.

WORKLOADS="gcc python3 perl git sqlite3 sort node private handoff exchange"

# workload NAME SCALE: makes its input in the current folder, and prints its command. At a scale of
# 100, each takes some tenths of a second. Fails if the program is missing.
workload() {
    case $1 in
    private | handoff | exchange)
        ln -sf "$ROOT/build/bench/programs/threads" threads
        echo "./threads $1 $2"
        ;;
    gcc | python3 | perl | git | sqlite3 | sort | node)
        command -v "$1" >/dev/null || { echo "$1 is skipped: it is not installed" >&2 && return 1; }
        "prepare_$1" "$2"
        ;;
    *) echo "there is no workload $1; there are $WORKLOADS" >&2 && return 1 ;;
    esac
}

prepare_gcc() {
    awk -v count="$1" 'BEGIN {
        print "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>"
        print "struct node { struct node *next; char name[24]; long weight[8]; };"
        for (i = 0; i < count / 2; i++) {
            print "long visit" i "(struct node *node, const char *name) {"
            print "  long sum = " i ";"
            print "  for (; node; node = node->next) {"
            print "    for (int k = 0; k < 8; k++) sum += node->weight[k] * (k + " i ") % 7;"
            print "    if (!strcmp(node->name, name)) printf(\"%ld " i "\", sum);"
            print "    else if (sum > " i * 31 ") sum ^= " (i ? "visit" i - 1 "(node->next, name)" : 1) ";"
            print "  }\n  return sum;\n}"
        }
    }' >input.c
    echo "gcc -O2 -g -S -o - input.c"
}

# python3 may be a script that picks a version, whose own time is not wanted.
prepare_python3() {
    cp "$ROOT/bench/programs/index.py" .
    ln -sf "$(python3 -c 'import sys; print(sys.executable)')" python3
    echo "PYTHONMALLOC=malloc PYTHONHASHSEED=1 ./python3 -S index.py $1"
}

prepare_perl() {
    cp "$ROOT/bench/programs/index.pl" .
    echo "PERL_HASH_SEED=1 perl index.pl $1"
}

prepare_git() {
    git init -q --bare history.git
    awk -v count="$1" 'BEGIN {
        for (i = 1; i <= count * 15; i++) {
            print "commit refs/heads/work\ncommitter A <a@example.com> " 1e9 + i " +0000"
            print "data <<END\nchange " i "\nEND"
            print "M 644 inline folder" i % 7 "/file" i % 41 "\ndata <<END"
            for (line = 0; line < 400 + i % 41 * 20; line++)
                print "line " line " of version " int((i + line * 97) / 4000)
            print "END"
        }
    }' | git --git-dir=history.git fast-import --quiet
    echo "git --git-dir=history.git log --patch --stat work"
}

prepare_sqlite3() {
    sed "s/SCALE/$1/" "$ROOT/bench/programs/orders.sql" >orders.sql
    echo "sqlite3 -batch -init /dev/null :memory: <orders.sql"
}

prepare_sort() {
    if ! sort --parallel=2 </dev/null 2>/dev/null; then
        echo "sort is skipped: it has no --parallel" >&2
        return 1
    fi
    # GNU sort starts no thread for fewer than 131,072 lines.
    awk -v count="$1" 'BEGIN { for (i = 0; i < 140000 + count * 8000; i++) print i * 7919 % 1000003, i }' >lines
    echo "LC_ALL=C sort --parallel=2 lines"
}

prepare_node() {
    cp "$ROOT/bench/programs/buffers.js" .
    echo "node buffers.js $1"
}
