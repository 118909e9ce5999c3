#!/bin/sh
# Makes all but the three tiny traces again: sh traces/remake.sh [NAME...]
# A name is a file's, less .rep. Run make first.
set -eu
traces=$(cd "$(dirname "$0")" && pwd)
mlab=$traces/../mlab
wanted=" $* "

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$traces"/workloads/* "$work"
cd "$work"

is_wanted() {
    case $wanted in "  " | *" $1 "*) return 0 ;; esac
    return 1
}

# Programs see the same small environment, whoever runs this.
plainly() {
    env -i PATH=/usr/bin:/bin HOME="$work" LC_ALL=C PYTHONMALLOC=malloc PYTHONHASHSEED=0 \
        PERL_HASH_SEED=0 "$@"
}

# record NAME COMMAND...
# A request for 0 bytes becomes one for 1, since the classic lab's allocators need not serve it.
record() {
    name=real-$1
    shift
    is_wanted "$name" || return 0
    plainly "$mlab" record -o "$name.rep" -- "$@" >/dev/null
    sed 's/^\(a .*\) 0$/\1 1/' "$name.rep" >"$traces/$name.rep"
}

words() { awk -v lines="$1" -f words.awk; }

# A repository of 12 files, each of which changes in some of 12 commits.
make_history() {
    plainly git init -q history
    for commit in $(seq 12); do
        for file in $(seq $((commit % 3 + 1)) 3 12); do
            words $((commit * 4 + file * 9)) | awk "NR % $((commit + 2))" >"history/$file.txt"
        done
        plainly git -C history add .
        plainly git -C history -c user.name=lab -c user.email=lab@example.org commit -qm "$commit"
    done
}

for kind in random binary coalescing realloc ramp peaks plateau small queue; do
    if is_wanted "gen-$kind"; then "$mlab" gen "$kind" -o "$traces/gen-$kind.rep"; fi
done

for corner in sizes realloc large; do
    if is_wanted "corner-$corner"; then
        awk -v name="$corner" -f corners.awk >"$traces/corner-$corner.rep"
    fi
done

record gcc gcc -O1 -S queue.c
words 300 | record perl perl concordance.pl
words 25 | record python python3 -S trie.py
record sqlite sqlite3 :memory: <orders.sql
words 150 | record jq jq -nRf index.jq
words 25 | record bash bash count.sh
words 1500 | record awk awk -f pairs.awk
words 80 >text
record vim vim -u NONE -i NONE -N -n -e -s -S edit.vim text </dev/null
words 400 | awk 'BEGIN { print "<text>" } END { print "</text>" }
    { print "<line head=\"" $1 "\"><b>" $2 "</b>" $0 "</line>" }' >text.xml
record xmllint xmllint --xpath '//line[b = preceding-sibling::line[1]/b]' text.xml
if is_wanted real-git; then make_history; fi
record git git -C history log --patch --stat
