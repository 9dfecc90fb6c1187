fn main() -> Result<(), lootc::Error> {
    lootc::Build::new("loot").write_to_out_dir("loot")
}
