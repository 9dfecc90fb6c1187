build/loot.lootb:
	lootc build loot -o $@ --depfile build/loot.d
	touch $@

-include build/loot.d
