# Reads `objdump -d -C` of Thumb code. For each function in the variable `roots`, prints the most
# stack that any path of calls from it can take, and the bytes of code that it can reach. Calls to
# functions that match `without`, if that is given, are left out.
BEGIN { FS = "\t" }

/^[0-9a-f]+ <.*>:$/ {
    split($0, header, " ")
    current = header[1]; sub(/^0+/, "", current)
    name = substr($0, length(header[1]) + 3); sub(/>:$/, "", name)
    address[name] = current; called[current] = name
    next
}

NF >= 3 {
    encoding = $2; gsub(/ /, "", encoding)
    size[current] += length(encoding) / 2
    if ($3 ~ /^push/ || $3 ~ /^stmdb/ && $4 ~ /^sp!/) frame[current] += 4 * split($4, registers, ",") - ($3 ~ /^stmdb/ ? 4 : 0)
    else if ($3 ~ /^sub/ && $4 ~ /^sp, (sp, )?#/ || $3 ~ /^str/ && $4 ~ /\[sp, #-[0-9]+\]!/) {
        amount = $4; sub(/^.*#-?/, "", amount); frame[current] += amount
    } else if ($3 ~ /^(blx|vpush)/ || $3 ~ /^bx/ && $4 != "lr" || $3 ~ /^sub/ && $4 ~ /^sp,/) unknown[current] = $0
    else if ($3 ~ /^b/ && $4 ~ /^[0-9a-f]+ <.*>$/ && $4 !~ /\+0x[0-9a-f]+>$/) {
        split($4, target, " "); callees[current] = callees[current] " " target[1]
    }
}

function fail(why) { print why > "/dev/stderr"; exit 1 }

function deepest(at,    list, count, position, most, depth) {
    if (at in unknown) fail("cannot follow, in " called[at] ": " unknown[at])
    if (walking[at]) fail(called[at] " recurses")
    if (!(at in reached)) { reached[at] = 1; code += size[at] }
    walking[at] = 1
    count = split(callees[at], list, " ")
    for (position = 1; position <= count; position++) {
        if (without && called[list[position]] ~ without) continue
        depth = deepest(list[position])
        if (depth > most) most = depth
    }
    walking[at] = 0
    return frame[at] + most
}

END {
    total = split(roots, names, " ")
    for (root = 1; root <= total; root++) {
        if (!(names[root] in address)) fail("no function " names[root])
        before = code; stack = deepest(address[names[root]])
        print names[root], stack, code - before
    }
}
