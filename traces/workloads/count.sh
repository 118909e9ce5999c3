# Counts words in bash, with an associative array.
declare -A count
while read -r -a words; do
    for word in "${words[@]}"; do
        count[${word^}]+=x
    done
done
for word in "${!count[@]}"; do
    printf '%s %d\n' "$word" "${#count[$word]}"
done
