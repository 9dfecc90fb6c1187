# What .ci/checks/godot and .ci/checks/bevy share.
# shellcheck shell=bash

root=$PWD
compiler=${LOOTC:-$root/target/release/lootc}

lootc() { "$compiler" "$@"; }

same() {
    diff -u "$1" - || { echo "FAILED: $2" >&2 && exit 1; }
    echo "ok: $2"
}

# Lints while it builds: `cargo clippy` would go through the engine's crates a second time.
linted_cargo() {
    RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings cargo "$1" --quiet --locked "${@:2}"
}

# What the pages' first examples must print, for the given copy of their rules.
first_roll() {
    lootc roll "$1" wolf level=12 --seed 7 --json |
        grep -o '"item":"[a-z]*","count":[0-9]*' | sed 's/"item":"//; s/","count":/ x /'
}

# Fills `tables` as .ci/checks/hosts does, and writes to `digests` what its Rust host prints for them.
expected_digests() {
    local rules table
    for rules in "$root"/rules/*/ "$root/tests/hosts/rules/collection.loot"; do
        lootc build "$rules" -o "tables/$(basename "$rules" .loot).lootb" 2>/dev/null
    done
    cp "$root"/tests/format1/*.lootb tables
    cargo build --quiet --locked --release --manifest-path "$root/tests/hosts/rust/Cargo.toml" \
        --target-dir "$root/target/hosts/rust" --example digest
    for table in tables/*; do
        echo "${table#*/} $("$root/target/hosts/rust/release/examples/digest" <"$table")"
    done >digests
    if grep -v 'from [1-9][0-9]* drops' digests; then exit 1; fi
}
