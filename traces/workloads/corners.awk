# Prints the trace corner-NAME.rep: awk -v name=NAME -f corners.awk
function emit(op, id, size) {
    ops[count++] = op " " id (op == "f" ? "" : " " size)
    live += size - sizes[id]
    sizes[id] = size
    if (live > peak) peak = live
    return id
}
function allocate(size) { return emit("a", ids++, size) }
function resize(id, size) { emit("r", id, size) }
function release(id) { emit("f", id, 0) }

# Every size to 1,100, and those round each power of two to 16 KiB. Each hole is then filled by a
# request of one byte more.
function all_sizes(size, power, id, first_ids) {
    for (size = 1; size <= 1100; size++) allocate(size)
    for (power = 2048; power <= 16384; power *= 2)
        for (size = power - 17; size <= power + 1; size++) allocate(size)
    first_ids = ids
    for (id = 0; id < first_ids; id += 2) { wanted[id] = sizes[id] + 1; release(id) }
    for (id = 0; id < first_ids; id += 2) allocate(wanted[id])
    for (id = ids - 1; id >= 0; id--) if (sizes[id]) release(id)
}

# A block stays the same, grows and shrinks by a little and by a lot, with each of its neighbours
# live or free. It and its live neighbours are never freed.
function all_reallocs(steps, size, free_sides, step, before, block, after) {
    split("0 1 -1 8 -8 16 -16 40 100 250 -1000", steps)
    for (size = 1; size < 400; size = size * 2 + 7)
        for (free_sides = 0; free_sides < 4; free_sides++)
            for (step = 1; step in steps; step++) {
                before = allocate(120); block = allocate(size); after = allocate(120)
                allocate(24)
                if (free_sides % 2) release(before)
                if (free_sides >= 2) release(after)
                resize(block, size + steps[step] < 1 ? 1 : size + steps[step])
            }
}

# Blocks of up to 2 MiB beside blocks of one byte, and a heap that empties and fills again.
function large_blocks(round, big, id, first) {
    for (round = 0; round < 3; round++) {
        first = ids
        big = allocate(2097152 - round * 9); allocate(1)
        release(big)
        for (big = 1048576; big >= 64; big /= 2) { allocate(big - 33 - round); allocate(1) }
        for (id = first; id < ids; id++) if (sizes[id]) release(id)
    }
}

BEGIN {
    if (name == "sizes") all_sizes()
    if (name == "realloc") all_reallocs()
    if (name == "large") large_blocks()
    print peak "\n" ids "\n" count "\n1"
    for (i = 0; i < count; i++) print ops[i]
}
